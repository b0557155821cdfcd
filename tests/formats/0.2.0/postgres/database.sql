--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: attempts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.attempts (
    subject text NOT NULL COLLATE pg_catalog."C",
    host text NOT NULL,
    receipt text NOT NULL,
    attempt text NOT NULL,
    expires bigint NOT NULL,
    in_flight bigint
);


--
-- Name: charges; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.charges (
    subject text NOT NULL COLLATE pg_catalog."C",
    expires bigint NOT NULL,
    log bigint NOT NULL,
    amount bigint NOT NULL
);


--
-- Name: clearances; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.clearances (
    subject text NOT NULL COLLATE pg_catalog."C",
    id bytea NOT NULL,
    clearance text NOT NULL,
    forget_after bigint,
    spend text,
    log bigint NOT NULL,
    token text
);


--
-- Name: halts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.halts (
    agent text NOT NULL,
    halt text NOT NULL
);


--
-- Name: logs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.logs (
    id bigint NOT NULL,
    key text NOT NULL,
    writer bigint NOT NULL,
    size bigint NOT NULL,
    heartbeat timestamp with time zone NOT NULL
);


--
-- Name: facts; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.facts AS
 SELECT clearances.subject,
    'clearance'::text AS kind,
    clearances.clearance AS fact,
    clearances.spend AS detail,
    clearances.forget_after,
    NULL::bigint AS amount,
    clearances.log,
    clearances.token
   FROM public.clearances
UNION ALL
 SELECT attempts.subject,
    'attempt'::text AS kind,
    attempts.attempt AS fact,
    attempts.host AS detail,
    NULL::bigint AS forget_after,
    NULL::bigint AS amount,
    ( SELECT logs.id
           FROM public.logs
          WHERE ((logs.id = attempts.in_flight) AND (logs.heartbeat > (now() - '00:00:10'::interval)))) AS log,
    NULL::text AS token
   FROM public.attempts
UNION ALL
 SELECT charges.subject,
    'charge'::text AS kind,
    ''::text AS fact,
    NULL::text AS detail,
    charges.expires AS forget_after,
    (sum(charges.amount))::bigint AS amount,
    NULL::bigint AS log,
    NULL::text AS token
   FROM public.charges
  GROUP BY charges.subject, charges.expires
UNION ALL
 SELECT 'halts'::text AS subject,
    'halt'::text AS kind,
    halts.halt AS fact,
    NULL::text AS detail,
    NULL::bigint AS forget_after,
    NULL::bigint AS amount,
    NULL::bigint AS log,
    NULL::text AS token
   FROM public.halts;


--
-- Name: lock_and_read(bigint[], boolean[], text[], bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.lock_and_read(ids bigint[], exclusive boolean[], subjects text[], at bigint) RETURNS SETOF public.facts
    LANGUAGE plpgsql
    AS $$ BEGIN
    PERFORM CASE WHEN is_exclusive THEN pg_advisory_xact_lock(id)
                 ELSE pg_advisory_xact_lock_shared(id) END
    FROM unnest(ids, exclusive) AS locks (id, is_exclusive);
    RETURN QUERY SELECT * FROM facts
    WHERE subject = ANY(subjects) AND (forget_after IS NULL OR forget_after > at);
END $$;


--
-- Name: answers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.answers (
    log bigint NOT NULL,
    "position" bigint NOT NULL,
    size bigint NOT NULL,
    receipt text NOT NULL,
    expires bigint NOT NULL,
    status bigint NOT NULL,
    headers bytea NOT NULL,
    trailers bytea,
    body bytea NOT NULL
);


--
-- Name: holdshort_migrations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.holdshort_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);


--
-- Name: kept_records; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.kept_records (
    log bigint NOT NULL,
    seq bigint NOT NULL,
    term bigint NOT NULL,
    record text NOT NULL,
    needed_until bigint
);


--
-- Name: label_key; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.label_key (
    secret text NOT NULL
);


--
-- Name: labels; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.labels (
    subject text NOT NULL COLLATE pg_catalog."C",
    label text NOT NULL COLLATE pg_catalog."C",
    id bytea NOT NULL,
    log bigint NOT NULL,
    expires bigint,
    entry text NOT NULL,
    hashes bytea NOT NULL
);


--
-- Name: last_restore; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.last_restore (
    id bigint NOT NULL,
    "time" bigint NOT NULL,
    CONSTRAINT last_restore_id_check CHECK ((id = 0))
);


--
-- Name: logs_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.logs ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.logs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: mentions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.mentions (
    term bigint NOT NULL,
    log bigint NOT NULL,
    first_seq bigint NOT NULL
);


--
-- Name: policy_texts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.policy_texts (
    digest bytea NOT NULL,
    text bytea NOT NULL
);


--
-- Name: pruned; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pruned (
    log bigint NOT NULL,
    size bigint NOT NULL,
    checkpoint text NOT NULL
);


--
-- Name: pruned_leaves; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pruned_leaves (
    log bigint NOT NULL,
    block bigint NOT NULL,
    hashes bytea NOT NULL
);


--
-- Name: questions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.questions (
    id text NOT NULL COLLATE pg_catalog."C",
    version bigint NOT NULL,
    digest text NOT NULL,
    slot bigint,
    run text NOT NULL,
    holder bigint,
    expires bigint NOT NULL,
    active boolean NOT NULL,
    size bigint NOT NULL,
    question text NOT NULL,
    summary text,
    content text
);


--
-- Name: record_groups; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.record_groups (
    log bigint NOT NULL,
    first_seq bigint NOT NULL,
    records text NOT NULL,
    checkpoint text NOT NULL
);
ALTER TABLE ONLY public.record_groups ALTER COLUMN records SET COMPRESSION lz4;


--
-- Name: tree_nodes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.tree_nodes (
    log bigint NOT NULL,
    level bigint NOT NULL,
    "position" bigint NOT NULL,
    hash bytea NOT NULL
);


--
-- Data for Name: answers; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.answers (log, "position", size, receipt, expires, status, headers, trailers, body) FROM stdin;
1	0	121	01a2c5d63c3d2ec69846b5351aab5d5bbc9615706fd7	2113975481428	200	\\x636f6e74656e742d747970650a6170706c69636174696f6e2f6a736f6e0a636f6e74656e742d6c656e6774680a31320a7669610a312e3120686f6c6473686f7274	\N	\\x7b226f6b223a20747275657d
\.


--
-- Data for Name: attempts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.attempts (subject, host, receipt, attempt, expires, in_flight) FROM stdin;
key:lost	pay.example.com	01a2c5d63c2ce11282e15671361f3d023135aa5d2c30	{"fingerprint":"92e0f5c16bd412478e3ed380cc3a8600fb18236e1e24be3e6e217dafa747e115","receipt":"01a2c5d63c2ce11282e15671361f3d023135aa5d2c30","expires":2113975481399,"status":null}	2113975481399	\N
key:answered	pay.example.com	01a2c5d63c3d2ec69846b5351aab5d5bbc9615706fd7	{"fingerprint":"7cd5fe517270872ca5901dae100101a3d94a4e9533a8a6905038ddae96424e5e","receipt":"01a2c5d63c3d2ec69846b5351aab5d5bbc9615706fd7","expires":2113975481412,"status":200}	2113975481412	\N
\.


--
-- Data for Name: charges; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.charges (subject, expires, log, amount) FROM stdin;
account:03b589cc6e79358320cb567ef5ab17180332107ba42e70bfcb89bbf94ff9d0e1	9223372036854775807	1	90
account:835cfdb64db3a4c252e8d61f5169c8f0917f70cac905ad8b8ee4b124f8b937ea	9223372036854775807	1	0
account:6c24fa9b3f7ad47aab2fcfbbc526dd5094f76db35e928085ecaf2b74760ba2bf	9223372036854775807	1	0
account:02625272d84f9ad00ae44730294cecd3dd52efe83cc66f1ab7601edab5260bb3	9223372036854775807	1	0
account:e4f9677f7503d08bab88f077b7c17c921eccfe1fb7b798e9b726ffab105f68d5	9223372036854775807	1	90
account:9e3df0e65d1efc2c2b4140b51ad56e3b2e560e954a239bea36c817c4f77ddbb2	9223372036854775807	1	90
account:25eef142acc1e3dfc639cc6fcd94ae3d8c3750bcf6fa2107b11d0176df9b5883	9223372036854775807	1	1
account:6a161354aab37ad110dfc1d1d3647e92952cd94d545457a578ddd0d26d3bbc34	9223372036854775807	1	70
\.


--
-- Data for Name: clearances; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.clearances (subject, id, clearance, forget_after, spend, log, token) FROM stdin;
run:cleared	\\xc1d84a516c5cfaa76cd42a28b2c36893f4cfb8371553c0dac9e3e68330f7ee4a	{"id":"c1d84a516c5cfaa76cd42a28b2c36893f4cfb8371553c0dac9e3e68330f7ee4a","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"cleared"},"expires":4952215508000,"profile":{"agent":"billing","session":"talk"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OCwiZXhwIjo0OTUyMjE1NDc4LCJqdGkiOiI3ZDI1ODcyZGIzMGUyNjQ4ZmZmYWZmZjQiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJjbGVhcmVkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6InRhbGsifQ.wJnH7JSB624rBgo-nw__HDrg6JR-yCDNf9nCj6hbeQcQGbeISn_tkNc474kS7UUVwl61d2QoacpuJNJsolEeCw
run:cleared	\\xe5d1d919f26735738af1df4470b7b3b6ffe5c6f826a4484ec34a1ea90cfa92b4	{"id":"e5d1d919f26735738af1df4470b7b3b6ffe5c6f826a4484ec34a1ea90cfa92b4","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"allow","scope":{"run":"cleared"},"expires":4952215508000}	4952215508000	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OCwiZXhwIjo0OTUyMjE1NDc4LCJqdGkiOiJjODE5YjBmOWFkNDc1MzgzY2E5MDNjNTQiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJjbGVhcmVkIn0.OUgqaFSBLLw8CcLZbDv8UOzTi1rInMqG9qQm0_7YZVvUPlQwh3DzF_gaYafxlilhbj4iEubyVcO2P9d_TJuKCg
run:denied	\\xc992b99522b4db3ff9147169b858b071707be78556e1e538ba0e3b7b9c626058	{"id":"c992b99522b4db3ff9147169b858b071707be78556e1e538ba0e3b7b9c626058","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"denied"},"expires":4952215508000,"profile":{"agent":"billing","session":"talk"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OCwiZXhwIjo0OTUyMjE1NDc4LCJqdGkiOiIzMDBhMTUzMWU2ZGViNDAzYWNlZmQ1M2IiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJkZW5pZWQiLCJhZ2VudCI6ImJpbGxpbmciLCJzZXNzaW9uIjoidGFsayJ9.3t7gtiDRR4fTGnDDFiIcZohKvZOzjppsNZjZEjwsimO-DqhxGYYj3PiLQwVuU3IHhuDBLvhhC098XlBXawUWDg
run:denied	\\x21c16073ffc8a05102b9829847767a6845c9b81521905cf48bd613a5e22f6b14	{"id":"21c16073ffc8a05102b9829847767a6845c9b81521905cf48bd613a5e22f6b14","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"allow","scope":{"run":"denied"},"expires":4952215508000}	4952215508000	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OCwiZXhwIjo0OTUyMjE1NDc4LCJqdGkiOiIwOTgzNjkyYzY4NzQ5ODFlZTcwOTZjYjkiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJkZW5pZWQifQ.ry5zHYLNekUi1C1i5I16psW4P6TmBEkZHRrwJ8K0GMg2UV4a6w9s5UwnFTLXf_yD1gt7PpKUZH2rjIsXLthgAQ
run:ended	\\x6e8f7830031ab3525d29e5c34b7aaabb3939311d06f47a62f5075834f57fca0d	{"id":"6e8f7830031ab3525d29e5c34b7aaabb3939311d06f47a62f5075834f57fca0d","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"ended"},"expires":4952215508000,"profile":{"agent":"billing","session":"talk"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OCwiZXhwIjo0OTUyMjE1NDc4LCJqdGkiOiJmMmY3YjhmZjQ1YWVjMDUyNGI3YTdjNDAiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJlbmRlZCIsImFnZW50IjoiYmlsbGluZyIsInNlc3Npb24iOiJ0YWxrIn0.a2-LsnsV9vhs14xu2NXcMuSf-B_H0TXfeafxSCWCBY5g-f6RvaoHzQEPEwBgH6Rv0v-9ZLq5eq2tc7fB2Nd6Dw
run:ended	\\x1eddc5a0261a8d54d7851cb104a86a90085dfaf739715d540f68660987577f5f	{"id":"1eddc5a0261a8d54d7851cb104a86a90085dfaf739715d540f68660987577f5f","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"allow","scope":{"run":"ended"},"expires":4952215508000}	4952215508000	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OCwiZXhwIjo0OTUyMjE1NDc4LCJqdGkiOiI4M2I0MjcyYzNlNWUyZmIxOTQxMDQ2OGIiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJlbmRlZCJ9.BlWRiFHH3RgyUY8ZlRfNfRvc-BtLavrYPJUiQgUyuj6rPkL3VCisiUMYu20PMBvV9DiuDTx5v1FWP72QtUcFDg
run:spender	\\x39d28dcd78c4eff6c9e1947ccc6c6e386e69cd2f6cc19f366bc30e33e873bd35	{"id":"39d28dcd78c4eff6c9e1947ccc6c6e386e69cd2f6cc19f366bc30e33e873bd35","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"spender"},"expires":4952215508000,"profile":{"agent":"billing","session":"talk"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OCwiZXhwIjo0OTUyMjE1NDc4LCJqdGkiOiIyZTEyODY4ODdlOGNiYWY0ODhlMjg0YzUiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJzcGVuZGVyIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6InRhbGsifQ.miIOBzbWK4LIJsZIREME16VH2PFVigd-A3R9OgO0e4tDkapjP-tEYVYt3priigSzTcjkKwqegY-exqx3K7OxAg
run:spender	\\x5d03a69b44d782a0676014901dcb520ee886274f00c6d2ade6e3d95a41dd101f	{"id":"5d03a69b44d782a0676014901dcb520ee886274f00c6d2ade6e3d95a41dd101f","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"allow","scope":{"run":"spender"},"expires":4952215509000}	4952215509000	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OSwiZXhwIjo0OTUyMjE1NDc5LCJqdGkiOiI0MjEzOGEyMWI3NjBmMWYxYjM2ZDE5ZmYiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJzcGVuZGVyIn0.YT8BquFVvPh8nZHxIJaRw3i9YI3cCRFIlY6cDeAbafzf2t9BlwhwQwABgJLjmummqz98qfjb9zrRRmT0AMZ3Ag
run:halted	\\x1c61df9eba31e260d80a4f24fc6876e66ec8c0db725bbb8bcf8452a3721776a4	{"id":"1c61df9eba31e260d80a4f24fc6876e66ec8c0db725bbb8bcf8452a3721776a4","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"halted"},"expires":4952215509000,"profile":{"agent":"faq","session":"talk"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OSwiZXhwIjo0OTUyMjE1NDc5LCJqdGkiOiJjMmViYjZmMGNkY2U1OTg1YTU5NjEyYWMiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJoYWx0ZWQiLCJhZ2VudCI6ImZhcSIsInNlc3Npb24iOiJ0YWxrIn0.-anqwdcsYwTQixftmQjRHHYjRFo6j_0-mFWZdT30PM2rzbe0pnC2czCwNy3EtZhquKpKEUMCb9vMMM59yt-4Bw
run:halted	\\xd1c6d8a29bf5ba9a43f6da013f1c592fb14ddcf058193442aac4e7a84a8e75cd	{"id":"d1c6d8a29bf5ba9a43f6da013f1c592fb14ddcf058193442aac4e7a84a8e75cd","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"allow","scope":{"run":"halted"},"expires":4952215509000}	4952215509000	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OSwiZXhwIjo0OTUyMjE1NDc5LCJqdGkiOiJjMDMzYzA5OWYyYzM5M2M4OGZmODZhNGIiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJoYWx0ZWQifQ.V19cnv_kB5zy7zGHa3HhURSIfDdEQuRHB_ezz9_g7ZAtZlNSqxI0sAVjbzbIIDCzN3kZzZ1TCViFV8KmJ-pUAA
run:keyed	\\xcde5cc5a160365694d5fac99973e7cdba91c609fba2e1a09fd3baba2829a43b1	{"id":"cde5cc5a160365694d5fac99973e7cdba91c609fba2e1a09fd3baba2829a43b1","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"keyed"},"expires":4952215509000,"profile":{"agent":"billing","session":"talk"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OSwiZXhwIjo0OTUyMjE1NDc5LCJqdGkiOiI4ZGEzMDBhODE4NGZiZjQ2MmI2YjlhNmYiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJrZXllZCIsImFnZW50IjoiYmlsbGluZyIsInNlc3Npb24iOiJ0YWxrIn0.dV50A-KdmHLTNSHVrZD1FdEnWFQVRGe3mbcZdhqHZhHdIobCJPU7rgGdOxPsHfD3dufRKE3fA5F_x5_rSAQMDA
run:keyed	\\x60f0fd52d42abe45ba86ef1a72e062ca15ad44cdeaa7b4d22fac6a82830167d1	{"id":"60f0fd52d42abe45ba86ef1a72e062ca15ad44cdeaa7b4d22fac6a82830167d1","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"allow","scope":{"run":"keyed"},"expires":4952215509000}	4952215509000	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OSwiZXhwIjo0OTUyMjE1NDc5LCJqdGkiOiI1YTdmNTNkOGZkYjEyNTdlMTdkMjVmNGMiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJrZXllZCJ9.Yxx6H3mb1WBsijKcIjbHqXT89OfvRIvUNeXTTjIwCsXOb5iNH9MAc13E9rqEj-386Gt9WXYJL8l_4xWZjFGWBA
run:denied	\\x9c3abeef12fd2b8e03106cd24c282ad69723622426b384fbd4de13a9365d9d31	{"id":"9c3abeef12fd2b8e03106cd24c282ad69723622426b384fbd4de13a9365d9d31","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"deny","scope":{"run":"denied"},"expires":4952215509000,"reason":"Not this one."}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OSwiZXhwIjo0OTUyMjE1NDc5LCJqdGkiOiJhOGQ1NzhmYWIzZjg5YjBmMDcyNWIzMTUiLCJ2ZXJkaWN0IjoiZGVueSIsInJ1biI6ImRlbmllZCIsInJlYXNvbiI6Ik5vdCB0aGlzIG9uZS4ifQ.JFQtlxEywRyOPhi5IEsipxknnD9DtAlzhyRtkAbxUEHnd0oryoWy0i2aIvkPAUTvU-JBenm1TSjxQbHg9SCSCQ
run:ended	\\x71a4616c9971589d54a862f268838066ddb68caef73c31374f63469e74870bde	{"id":"71a4616c9971589d54a862f268838066ddb68caef73c31374f63469e74870bde","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"end","scope":{"run":"ended"},"expires":4952215509000}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OSwiZXhwIjo0OTUyMjE1NDc5LCJqdGkiOiJkN2MxMTdlZGZiMDM1MmVhNWRiMmYyZDAiLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoiZW5kZWQifQ.m1N2ZW4F2VFpPwfZS1v4wXi_8ouZ0pnGlQjvDzAz_QY_OHGkZooqfB6pzXPeHB5HBbZyc3Luvf2oxd1P-zX-AQ
run:child	\\x86c27256d53037d34ea6a93f031f1ea455ce0d0aa15c93d436345d6ecf308e62	{"id":"86c27256d53037d34ea6a93f031f1ea455ce0d0aa15c93d436345d6ecf308e62","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"child"},"expires":4952215509000,"profile":{"agent":"refunds","parent":"cleared"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OSwiZXhwIjo0OTUyMjE1NDc5LCJqdGkiOiI2YWFhOGEzMzk3NGY0MWNhOThhMzliOTIiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJjaGlsZCIsImFnZW50IjoicmVmdW5kcyIsInBhcmVudCI6ImNsZWFyZWQifQ.O6GQJ1gmapIG-BHzX-F4ujeHKkQfUpAL-t8EFhWy7vYjMHYoHRfmOAAsHpFlfV0owhdV1_Hi5hJCnYX65UXBDg
run:child	\\xa104aedc4c7a959a9fd24431706a832c334467e73f8055dd375d251ea7d29ff2	{"id":"a104aedc4c7a959a9fd24431706a832c334467e73f8055dd375d251ea7d29ff2","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"allow","scope":{"run":"child"},"expires":4952215509000}	4952215509000	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OSwiZXhwIjo0OTUyMjE1NDc5LCJqdGkiOiI4NWEwZjAwMzBhYjZhZjZkYzgxZGU4MDQiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJjaGlsZCJ9.MK_QBiPjC1XF9lVY9PWh0kgk0PKTEdwjV3njlQvU1drLTjnfathzkCPyd9xY57VbfOvwUfTUIFO3X9JoMC_kBQ
run:spent	\\xb0cf565a90da3250dec7f2cfc2088743378c93f18d1665980bf98a91ca2dda1d	{"id":"b0cf565a90da3250dec7f2cfc2088743378c93f18d1665980bf98a91ca2dda1d","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"spent"},"expires":4952215511000,"profile":{"agent":"billing"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MSwiZXhwIjo0OTUyMjE1NDgxLCJqdGkiOiJkMjNiY2IyZjE4Yzc4NjU5MWUyNzA0YjAiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJzcGVudCIsImFnZW50IjoiYmlsbGluZyJ9.RNCh_R1LFV-q1vnyGclfr7MRse0zmOZqT_MoIx2h3PyrIEtsHiR2K2HdGQB8eiv6FN3oXp0lJVH47YK8jz1qCQ
run:unspent	\\x1b0622536c0ef269306b84d314fbf8050b6b36d30e0dd6a6873fc8563f583868	{"id":"1b0622536c0ef269306b84d314fbf8050b6b36d30e0dd6a6873fc8563f583868","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"unspent"},"expires":4952215511000,"profile":{"agent":"billing"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MSwiZXhwIjo0OTUyMjE1NDgxLCJqdGkiOiI3YmEyNjdmMGJlNThjMWE2NTA4ZDM1MDUiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJ1bnNwZW50IiwiYWdlbnQiOiJiaWxsaW5nIn0.gtqFGDQZyHxzn8_bOySYX45pV9_ac-XkjFp-ahRqNKtxiK0BcS1cMdTshRUMVP6aagNPhiuThwaF_OEwEO9NBA
request:b29ae96a37cab4e7d9067637ab53fe53bc1a2b86cd5f89c53cf5e6aa0f1a6a3e	\\x33c36b26a1316f237627d761a580f573fd7c478614213f77ee1f042a5558c7af	{"id":"33c36b26a1316f237627d761a580f573fd7c478614213f77ee1f042a5558c7af","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"allow","scope":{"run":"unspent","request":"b29ae96a37cab4e7d9067637ab53fe53bc1a2b86cd5f89c53cf5e6aa0f1a6a3e"},"expires":4952215511000}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MSwiZXhwIjo0OTUyMjE1NDgxLCJqdGkiOiIxZWFjNjQ0OGYyNmE1NjZhOTMyOTY1MzAiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJ1bnNwZW50IiwicmVxdWVzdCI6ImIyOWFlOTZhMzdjYWI0ZTdkOTA2NzYzN2FiNTNmZTUzYmMxYTJiODZjZDVmODljNTNjZjVlNmFhMGYxYTZhM2UifQ.TWMnZTpGjCdXAgJVca9rpWbzOE0ezN6BpJxHvVbVjHlIDL4BHvxrgt1BP9I5kT0xwqtg0zgUmdeaULJffg-sDA
request:63dfacc5ef7b52d2c10dc785343b3af8373483b156fdab0d3e0589658c2918b4	\\x3c2f4d6d945f05193961fa77aec7bb13c2cb4b316d38b26b0070adb772baee21	{"id":"3c2f4d6d945f05193961fa77aec7bb13c2cb4b316d38b26b0070adb772baee21","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"allow","scope":{"run":"spent","request":"63dfacc5ef7b52d2c10dc785343b3af8373483b156fdab0d3e0589658c2918b4"},"expires":4952215511000}	\N	{"request":"63dfacc5ef7b52d2c10dc785343b3af8373483b156fdab0d3e0589658c2918b4","key":null,"until":2113975481382}	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MSwiZXhwIjo0OTUyMjE1NDgxLCJqdGkiOiJlMGM4MDRkMTZjNjc0OGVhNzhiNGVkMWYiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJzcGVudCIsInJlcXVlc3QiOiI2M2RmYWNjNWVmN2I1MmQyYzEwZGM3ODUzNDNiM2FmODM3MzQ4M2IxNTZmZGFiMGQzZTA1ODk2NThjMjkxOGI0In0.bmWDv3lU6CBfos3iZuVHhuazL-8wapvdWzni_5w5Y41QovyUDCW4DDAR9bdh-cNvh1HLfpKsDTB4D1gi8HBxBA
run:next	\\x54f95cd30a8d22991af603b5372c3c4a1b4dd8ac9da5b18c753e6ff3da293cac	{"id":"54f95cd30a8d22991af603b5372c3c4a1b4dd8ac9da5b18c753e6ff3da293cac","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"next"},"expires":4952215512000,"profile":{"agent":"billing","user":"ada","session":"chat"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MiwiZXhwIjo0OTUyMjE1NDgyLCJqdGkiOiI2YTcyZmZhYTUwMjRhYjhkZGE5NzAwNDEiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJuZXh0IiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.27lwQxLXMEKu47-wfWWl_6PKV65NK6OlcqlfCPNQhnJxDIosu-kY0eN6OGy43NVbKO0WXGG4oUhNqiLx_vAYDA
run:later	\\x3aae4b26503db3f3500352c9973355b5aeb21fea0ed7f0661c55453bb0fe31aa	{"id":"3aae4b26503db3f3500352c9973355b5aeb21fea0ed7f0661c55453bb0fe31aa","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"later"},"expires":4952215512000,"profile":{"agent":"billing","user":"ada","session":"chat"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MiwiZXhwIjo0OTUyMjE1NDgyLCJqdGkiOiJiMDNjMmFlNmI4MDdkYWE0NjY5NjY2MTgiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJsYXRlciIsImFnZW50IjoiYmlsbGluZyIsInNlc3Npb24iOiJjaGF0IiwidXNlciI6ImFkYSJ9.XgyvCj1o_nNNUs2O2exsxXE_AXc6olmSPeDAVDdRQ-Jx_kquN4S3tCqHoWoGOxMPs-Vg00riFeIeXEh6QhOxCg
run:unanswered	\\x7ccb8f25e7a9e3c37fec24657e3e45d3709e1621c9841a7e2ebef23d39f2b523	{"id":"7ccb8f25e7a9e3c37fec24657e3e45d3709e1621c9841a7e2ebef23d39f2b523","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"unanswered"},"expires":4952215512000,"profile":{"agent":"billing","user":"ada","session":"chat"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MiwiZXhwIjo0OTUyMjE1NDgyLCJqdGkiOiI2MTY0YTdlN2QxNWRiMjU3Y2NlOWI0ZGIiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJ1bmFuc3dlcmVkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.3tIdXkBgMduRj9QtNVjhCYmrJKwT3JUctfnQPFfZZHZrbnda1lL5l65gwYLVSOJFrxaoNcTarnlcHk6HAh54Ag
run:unanswered	\\x2a1df28fd758f1b1bd7c5ba1f7d5a61124920314d7c40bda524c78a6ba6aa98d	{"id":"2a1df28fd758f1b1bd7c5ba1f7d5a61124920314d7c40bda524c78a6ba6aa98d","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"end","scope":{"run":"unanswered"},"expires":4952215512000}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MiwiZXhwIjo0OTUyMjE1NDgyLCJqdGkiOiJkYjcyOGEwNGY0YjgyMDhhYzQxMGY5NDEiLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoidW5hbnN3ZXJlZCJ9.c-vOkEQFogcrSudVfr9weHqiufAIa2oeB8BKQH2-qUICZZP1QCpze7W9cJQScT-hVdswfW4EKyrMkQnhmNMJBA
run:half-approved	\\x8c753f45eca787fc561a3575e2f0439ca92c35a5a59c4edb9c99abde745b7a7c	{"id":"8c753f45eca787fc561a3575e2f0439ca92c35a5a59c4edb9c99abde745b7a7c","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"half-approved"},"expires":4952215512000,"profile":{"agent":"billing","user":"ada","session":"chat"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MiwiZXhwIjo0OTUyMjE1NDgyLCJqdGkiOiI3MjM5NGFmN2Q1MDA3YWU3NzE2OGNkOGYiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJoYWxmLWFwcHJvdmVkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.YzRy4Pe6iS8tDiz9KuZAS-CeAgRdCaJwQvNTMNNMvj0Lus2uqVnQZknj37-CWXaGH0qNXbKhftJVwXpKTe9dCA
request:f19993b2c6deae75a9041292706fc091fb1ca8378e84bd2aa1e52f2f8c0b1498	\\xe9a038c7738076579552f5070edf3026da42cec2d522811e546a8a61db0039f3	{"id":"e9a038c7738076579552f5070edf3026da42cec2d522811e546a8a61db0039f3","guardrail":"treasury","signer":"15186a8217be94dfd2b28e1f98b2444d3c7b137103a3a535a8420d0f1dd813c4","verdict":"allow","scope":{"request":"f19993b2c6deae75a9041292706fc091fb1ca8378e84bd2aa1e52f2f8c0b1498"},"expires":1798619112000,"reason":"It matches the order.","operator":{"name":"controller"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MiwiZXhwIjoxNzk4NjE5MDgyLCJqdGkiOiI0OTYxMTNkOGNiYWIzODU3NGFjYzFhZGEyOGM1MmFlNyIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiJmMTk5OTNiMmM2ZGVhZTc1YTkwNDEyOTI3MDZmYzA5MWZiMWNhODM3OGU4NGJkMmFhMWU1MmYyZjhjMGIxNDk4IiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiY29udHJvbGxlciJ9.Xxo81jYe4BdirsOlOm1DtuN9s16hqhet7DOa1j31QRJu15E3O90PRvwN_XF4-IMIztxE8Q1lzkNpDNR5eI4aBA
run:half-approved	\\xb32285a6e8cc2f38de03598438264f358781e5d8dd76eebc9c95f803b517b4ee	{"id":"b32285a6e8cc2f38de03598438264f358781e5d8dd76eebc9c95f803b517b4ee","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"end","scope":{"run":"half-approved"},"expires":4952215512000}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MiwiZXhwIjo0OTUyMjE1NDgyLCJqdGkiOiI4NjhhYzg0MTVmZDBiYzgyYTc0YzVkMDAiLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoiaGFsZi1hcHByb3ZlZCJ9.0A8NCHPtUfkFkrf4yEfXuktOp4sdSPlBqTx9WQBnN_LeNsclgvOSn_OC6kQ2F905-V8K_m16ZC4eTzv0egA4CA
run:approved	\\x1463ef44eb4bdb32c11333b78ce7e77c17ac9d9cc1d42186d71fe27754ca8e73	{"id":"1463ef44eb4bdb32c11333b78ce7e77c17ac9d9cc1d42186d71fe27754ca8e73","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"approved"},"expires":4952215512000,"profile":{"agent":"billing","user":"ada","session":"chat"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MiwiZXhwIjo0OTUyMjE1NDgyLCJqdGkiOiI2ZWI1ZWJhZDRkYjlkNzZmZWMyNjkyY2IiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJhcHByb3ZlZCIsImFnZW50IjoiYmlsbGluZyIsInNlc3Npb24iOiJjaGF0IiwidXNlciI6ImFkYSJ9.FMDUHQvUg7JqUafTBHqbKKLmMSeYvwJAtZ-eRqMobfhrncEjQbq6CPz_NZyWTMqatU_X8oMBS0K7PEve5NLYDA
request:b1566d9a4911fa8a89be9fb785e469d56686af204760546c1254b2555307d1be	\\xa353fe3f664b02c7110f776af8dffe9d78cb5dc5278f5bca75561a841a7f4cd9	{"id":"a353fe3f664b02c7110f776af8dffe9d78cb5dc5278f5bca75561a841a7f4cd9","guardrail":"treasury","signer":"15186a8217be94dfd2b28e1f98b2444d3c7b137103a3a535a8420d0f1dd813c4","verdict":"allow","scope":{"request":"b1566d9a4911fa8a89be9fb785e469d56686af204760546c1254b2555307d1be"},"expires":1798619113000,"reason":"It matches the order.","operator":{"name":"controller"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjoxNzk4NjE5MDgzLCJqdGkiOiJmMmM0MTczMTVmYWVjM2M0MjcxZDhiYzQ2NjdmOGJmOSIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiJiMTU2NmQ5YTQ5MTFmYThhODliZTlmYjc4NWU0NjlkNTY2ODZhZjIwNDc2MDU0NmMxMjU0YjI1NTUzMDdkMWJlIiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiY29udHJvbGxlciJ9.8ErK7LRQhEWo6SoQbQ1aeJTgHQuKooQc6h4fwbh8PqjR7_cJrk-I1jfUYlSFEypQcJ6xi6dsGOr59mPoEMTPBg
request:b1566d9a4911fa8a89be9fb785e469d56686af204760546c1254b2555307d1be	\\x338d898dc4eb9bae8405c33aa7a1e96ef7567ba8974daa7ef442aa4992534342	{"id":"338d898dc4eb9bae8405c33aa7a1e96ef7567ba8974daa7ef442aa4992534342","guardrail":"treasury","signer":"c1dab26bae2a218cf803df584df085a3b8a4654745376995d4832810081f14e3","verdict":"allow","scope":{"request":"b1566d9a4911fa8a89be9fb785e469d56686af204760546c1254b2555307d1be"},"expires":1798619113000,"reason":"It matches the order.","operator":{"name":"deputy"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjoxNzk4NjE5MDgzLCJqdGkiOiJiMTdlMTA2YTg1MmNhNjRjMDU4NWE1ZTViMTBiNWUyMCIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiJiMTU2NmQ5YTQ5MTFmYThhODliZTlmYjc4NWU0NjlkNTY2ODZhZjIwNDc2MDU0NmMxMjU0YjI1NTUzMDdkMWJlIiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiZGVwdXR5In0.V-0FE-q0pPPnVHhX0cgFBC61T-Jqigxy3-Hkdd4-HS6c-XZTwzHSIWs1JVaUszRg8OmwLpXh7bTP7iv0lFD1Dg
run:approved	\\xdbffb811a744183fcb95d7b05a127435cbb6735b05a2fe5948c4203825517a30	{"id":"dbffb811a744183fcb95d7b05a127435cbb6735b05a2fe5948c4203825517a30","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"end","scope":{"run":"approved"},"expires":4952215513000}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjo0OTUyMjE1NDgzLCJqdGkiOiIxNjVkNjgzYjIwMTNkODA1ZWE4NjgyYzgiLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoiYXBwcm92ZWQifQ.UdD1jEQbXyVj4t8v_SLl_e_kUNnpi_GGJmhK14IAhWbcaUskj42--EaRbpI2l-Y8gA-GmUlHhBHtD3FtmxQUBQ
run:used	\\x96db737171907e0b5f1e5a670c58f847ca9dd4d8a423e8a4ad9c98910eedc044	{"id":"96db737171907e0b5f1e5a670c58f847ca9dd4d8a423e8a4ad9c98910eedc044","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"used"},"expires":4952215513000,"profile":{"agent":"billing","user":"ada","session":"chat"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjo0OTUyMjE1NDgzLCJqdGkiOiI1NTAyZDllMWQ2MWY3NmZlNzdkZjFiNzciLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJ1c2VkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.evKyaLRmFNHTChN3fICQI2o6-uJqfOUpfFUiE3L5T4vmcsb8qoijetzR6p3vSP1nFKu_gYciHvkNcVQ3OYUdDQ
run:used	\\x1f222d1ea92ee7cab3007f9c743575496ad32dc3725e7658bfbe3bde3dfdcbd3	{"id":"1f222d1ea92ee7cab3007f9c743575496ad32dc3725e7658bfbe3bde3dfdcbd3","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"end","scope":{"run":"used"},"expires":4952215513000}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjo0OTUyMjE1NDgzLCJqdGkiOiJkY2Q1MjEwM2QxZTc1ZmZjNzIzYTEyMjUiLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoidXNlZCJ9.RNQSQBMrg0m8Oz-t7cvXoXx95nVchiPQL_I1ezu1-XHO4Li4Xv05rz_-3utaP41oZdNAks9ML1HHl-URaNzRDA
request:387f0beff1f2e1f75e0c67734d237d44f5415a72ff20f8423c9e3c8d99c49485	\\xa85fc1bdbeb6b38027e129bbd9576dd84117de26fd263f47f604a96eb611c8ed	{"id":"a85fc1bdbeb6b38027e129bbd9576dd84117de26fd263f47f604a96eb611c8ed","guardrail":"treasury","signer":"15186a8217be94dfd2b28e1f98b2444d3c7b137103a3a535a8420d0f1dd813c4","verdict":"allow","scope":{"request":"387f0beff1f2e1f75e0c67734d237d44f5415a72ff20f8423c9e3c8d99c49485"},"expires":1798619113000,"reason":"It matches the order.","operator":{"name":"controller"}}	\N	{"request":"9c4ef73c10cfc6c749f19fdd5a1eb8a90f747b83a49792bc03d48b3961fcc900","key":null,"until":2113975483483}	1	eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjoxNzk4NjE5MDgzLCJqdGkiOiJhZGY4ZGY1ZGNjMTYzNjJlY2M5MDI2MzczODM1NmRhZSIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiIzODdmMGJlZmYxZjJlMWY3NWUwYzY3NzM0ZDIzN2Q0NGY1NDE1YTcyZmYyMGY4NDIzYzllM2M4ZDk5YzQ5NDg1IiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiY29udHJvbGxlciJ9.M02KsL8z1ZS9VQ0lPsrFvRR96tIiEvEjUVTl-yQ43b-2UUA-P1SBch3wNgj0hbsifymxpQMO0D5taQYEzVq_Dg
request:387f0beff1f2e1f75e0c67734d237d44f5415a72ff20f8423c9e3c8d99c49485	\\xdfc4d9c81698b0d927a2d443447432a6528b61908a45d23a6f7ed758932a9f69	{"id":"dfc4d9c81698b0d927a2d443447432a6528b61908a45d23a6f7ed758932a9f69","guardrail":"treasury","signer":"c1dab26bae2a218cf803df584df085a3b8a4654745376995d4832810081f14e3","verdict":"allow","scope":{"request":"387f0beff1f2e1f75e0c67734d237d44f5415a72ff20f8423c9e3c8d99c49485"},"expires":1798619113000,"reason":"It matches the order.","operator":{"name":"deputy"}}	\N	{"request":"9c4ef73c10cfc6c749f19fdd5a1eb8a90f747b83a49792bc03d48b3961fcc900","key":null,"until":2113975483483}	1	eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjoxNzk4NjE5MDgzLCJqdGkiOiI2MTdlYTNhYmQ1ODkzYzc5OGVmMWI4YzhhY2Y4M2M2ZSIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiIzODdmMGJlZmYxZjJlMWY3NWUwYzY3NzM0ZDIzN2Q0NGY1NDE1YTcyZmYyMGY4NDIzYzllM2M4ZDk5YzQ5NDg1IiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiZGVwdXR5In0.JqYF2N1Hpm-DlAbzQ7vqBzF5yT8wC9w3qIn0akfAd5OotAYn1lFSF2nlpsEfkvnhK1YASdy-ppHRdwBOh3SjCQ
run:revoked	\\x99db28bdbf96a9590c3e29f98a34c38dace31a55630eb6a33dfd74dd7a322f84	{"id":"99db28bdbf96a9590c3e29f98a34c38dace31a55630eb6a33dfd74dd7a322f84","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"revoked"},"expires":4952215513000,"profile":{"agent":"billing","user":"ada","session":"chat"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjo0OTUyMjE1NDgzLCJqdGkiOiI5Y2E4MjhiMGUyM2VjNWNkOTE3ODQ0NDgiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJyZXZva2VkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.54BMFF8AO3Mz1yP0kq9YCsOkHhaS90-iqZyu2a4XkCbEdBii8eGKXdTqVyGhbp2S1BVAYHEx_uk3m_6dIeArBw
run:revoked	\\x11dcd86fc6e8718ee24e985c7194ca1304001c513b06f9852215c2e5daca1641	{"id":"11dcd86fc6e8718ee24e985c7194ca1304001c513b06f9852215c2e5daca1641","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"deny","scope":{"run":"revoked"},"expires":4952215513000}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjo0OTUyMjE1NDgzLCJqdGkiOiI5N2IwYTQ0MmZlZDU0ZWU5ZDU4ZjgzOTYiLCJ2ZXJkaWN0IjoiZGVueSIsInJ1biI6InJldm9rZWQifQ.NP338Owv2eiwEjCG3CF-Ytj9W0VjkoMT2zU1N_ODHe901eamyJkOOIBbnqNpdR3PFYnuC4yHRTUVPobhdPHOCw
request:c4c91bf25385b6c8c433f7307e61ff2f483752fc9a1ed64e45e84a809ee4e0f3	\\x8262fe6f3694057397f5ea8d4861a791e8f39a793a095866990bc28a8a3e8f17	{"id":"8262fe6f3694057397f5ea8d4861a791e8f39a793a095866990bc28a8a3e8f17","guardrail":"treasury","signer":"15186a8217be94dfd2b28e1f98b2444d3c7b137103a3a535a8420d0f1dd813c4","verdict":"allow","scope":{"request":"c4c91bf25385b6c8c433f7307e61ff2f483752fc9a1ed64e45e84a809ee4e0f3"},"expires":1798619113000,"reason":"It matches the order.","operator":{"name":"controller"}}	\N	{"request":null,"key":null}	1	eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjoxNzk4NjE5MDgzLCJqdGkiOiJkMDIxNTYyZGM0OGQ4NmEyY2M3OTM3NTMyNmY3ZGI4MCIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiJjNGM5MWJmMjUzODViNmM4YzQzM2Y3MzA3ZTYxZmYyZjQ4Mzc1MmZjOWExZWQ2NGU0NWU4NGE4MDllZTRlMGYzIiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiY29udHJvbGxlciJ9.O8Kut3N3H6jTdd4_lQcOR9xIgCYwiufVJAAt224AJrSju8rrIcqeL8V0DL8f4SSKRljcjp4BE-__Q4R-2V5-Cw
request:c4c91bf25385b6c8c433f7307e61ff2f483752fc9a1ed64e45e84a809ee4e0f3	\\xc1ddbadffdf9d79ab7f404b2e645444f66ef73f79888c4ce51d5ac9f1b58f52c	{"id":"c1ddbadffdf9d79ab7f404b2e645444f66ef73f79888c4ce51d5ac9f1b58f52c","guardrail":"treasury","signer":"c1dab26bae2a218cf803df584df085a3b8a4654745376995d4832810081f14e3","verdict":"allow","scope":{"request":"c4c91bf25385b6c8c433f7307e61ff2f483752fc9a1ed64e45e84a809ee4e0f3"},"expires":1798619113000,"reason":"It matches the order.","operator":{"name":"deputy"}}	\N	{"request":null,"key":null}	1	eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjoxNzk4NjE5MDgzLCJqdGkiOiI0YmI5NjhkMDgzM2NhZmVkMDJjZjQ4Mjg5ZDM5NTc4ZiIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiJjNGM5MWJmMjUzODViNmM4YzQzM2Y3MzA3ZTYxZmYyZjQ4Mzc1MmZjOWExZWQ2NGU0NWU4NGE4MDllZTRlMGYzIiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiZGVwdXR5In0.Kez-l6ZLmCOgeL8CS31eAysSiWtwQZV-CtUojOwM0UrYmjfMslnsXE2O_5nP30V8vpgSd6yPvQGydjLRN0imBQ
run:refused	\\x0c2291ea38332e0b24c188714f4fd250d45e7991aa53a6cca1b6c1adeaa0b952	{"id":"0c2291ea38332e0b24c188714f4fd250d45e7991aa53a6cca1b6c1adeaa0b952","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"refused"},"expires":4952215513000,"profile":{"agent":"billing","user":"ada","session":"chat"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjo0OTUyMjE1NDgzLCJqdGkiOiIwY2Y5YWI4MWE4OWZmY2I3ODhlM2U5NzIiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJyZWZ1c2VkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.74twRW0gkgrwJfDmJIWsx0yRgzQh_FG2Fgez2an2-rjUv1F95GHf4MpzIY6m4KTQkgDy7oYgHVGbRBDPRxFdDQ
run:refused	\\x7330ba66453f7590008824652281edadaf46e03f067cc6d3ccb85acd6c02283c	{"id":"7330ba66453f7590008824652281edadaf46e03f067cc6d3ccb85acd6c02283c","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"end","scope":{"run":"refused"},"expires":4952215514000}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4NCwiZXhwIjo0OTUyMjE1NDg0LCJqdGkiOiI3MDQ0OWJlM2ZjN2U4ZWYxMjQ4MGFmNDciLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoicmVmdXNlZCJ9.0ZD3tSKZ79JGArw3yJYMcO25HB644RNvXS43PUfAp3184E-j4t90xGBaEd5gcbm399Xdh_paLswindfGNVZrDw
request:82c51ee71acef0db3c51907e2233a72d37687ff26c608109674271936a43c200	\\x547d1fb60ac189fe649ef88e0ec1849f5ab00765f2a3c9b8e096bc6e42a2411b	{"id":"547d1fb60ac189fe649ef88e0ec1849f5ab00765f2a3c9b8e096bc6e42a2411b","guardrail":"treasury","signer":"c1dab26bae2a218cf803df584df085a3b8a4654745376995d4832810081f14e3","verdict":"deny","scope":{"run":"refused","request":"82c51ee71acef0db3c51907e2233a72d37687ff26c608109674271936a43c200"},"expires":1798619114000,"reason":"No such order.","operator":{"name":"deputy"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4NCwiZXhwIjoxNzk4NjE5MDg0LCJqdGkiOiI2YTA4MjkyOGZkNTZkNWIzNGE5YWM3NGVhYzI3NTA3MCIsInZlcmRpY3QiOiJkZW55IiwicnVuIjoicmVmdXNlZCIsInJlcXVlc3QiOiI4MmM1MWVlNzFhY2VmMGRiM2M1MTkwN2UyMjMzYTcyZDM3Njg3ZmYyNmM2MDgxMDk2NzQyNzE5MzZhNDNjMjAwIiwicmVhc29uIjoiTm8gc3VjaCBvcmRlci4iLCJzdWIiOiJkZXB1dHkifQ.Yqq0CwOslyMC1bfVUgpz9sPT1bOkG4Q_FfC62Np1BL0pxWxFxuBn_CEloEy_y8T6iHkES4IOSYauiEnUxgzIBQ
request:149eefafc9b669f1435438e04a4a625785a88c5286d23bfe94f39792f64d9d1c	\\x3b93e150772276db6f94f2b81ceb83bf55b5f652d1673da87d2eccc73f5aa751	{"id":"3b93e150772276db6f94f2b81ceb83bf55b5f652d1673da87d2eccc73f5aa751","guardrail":"treasury","signer":"c1dab26bae2a218cf803df584df085a3b8a4654745376995d4832810081f14e3","verdict":"deny","scope":{"request":"149eefafc9b669f1435438e04a4a625785a88c5286d23bfe94f39792f64d9d1c"},"expires":1798619114000,"reason":"No such order.","operator":{"name":"deputy"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4NCwiZXhwIjoxNzk4NjE5MDg0LCJqdGkiOiJkMzBiZGNjNjJlNTYwODRlMzIzYzU4ZGJjM2FkMTkyNiIsInZlcmRpY3QiOiJkZW55IiwicmVxdWVzdCI6IjE0OWVlZmFmYzliNjY5ZjE0MzU0MzhlMDRhNGE2MjU3ODVhODhjNTI4NmQyM2JmZTk0ZjM5NzkyZjY0ZDlkMWMiLCJyZWFzb24iOiJObyBzdWNoIG9yZGVyLiIsInN1YiI6ImRlcHV0eSJ9.BBRUhz2d_tNm21zXvplVHvddGWI8gEzZ3fxMg40KAH7SA87iFw800POKp-8Wv5-08142Pb78aUkMKO_pCsyMAQ
run:reader	\\x9a03360c8ef142c8b9502df6332824ff89c11f9320c16307a06eaa43d5262e72	{"id":"9a03360c8ef142c8b9502df6332824ff89c11f9320c16307a06eaa43d5262e72","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"reader"},"expires":4952215514000,"profile":{"agent":"billing","session":"research"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4NCwiZXhwIjo0OTUyMjE1NDg0LCJqdGkiOiI1N2M3YzEwNGZlYWQwNzA1ODBhMGQ4MmQiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJyZWFkZXIiLCJhZ2VudCI6ImJpbGxpbmciLCJzZXNzaW9uIjoicmVzZWFyY2gifQ.Xlk7PpY94SsdRthwYd5BdvdP6lqbzORyN089NL9JNs1J6mUoZwsH6bFrD6SZUT1y_kR5DwFGZVk6T-dpDStmDw
run:writer	\\x130706190f24613a31fa02e8013ffade3ea852f028f8de986d6109b6d556bc61	{"id":"130706190f24613a31fa02e8013ffade3ea852f028f8de986d6109b6d556bc61","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"writer"},"expires":4952215514000,"profile":{"agent":"billing","session":"research"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4NCwiZXhwIjo0OTUyMjE1NDg0LCJqdGkiOiJlZTlhNGU1ZTY0ZjNkYWVkZjJjMDBjZmQiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJ3cml0ZXIiLCJhZ2VudCI6ImJpbGxpbmciLCJzZXNzaW9uIjoicmVzZWFyY2gifQ.lGXrJrvrZ2qiS7HoTdXiMJkRHb8rt86imrD5MJRViQrSg1niZR0karafMvUFWPrZgU9ZstSjYkkdsVkFeuK9Cw
run:ada-first	\\x2484c191a7e8b6062e1e2458d98749c6782652a8d09a834d624a142d743f11ce	{"id":"2484c191a7e8b6062e1e2458d98749c6782652a8d09a834d624a142d743f11ce","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"ada-first"},"expires":4952215514000,"profile":{"agent":"billing","user":"ada"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4NCwiZXhwIjo0OTUyMjE1NDg0LCJqdGkiOiI4OGU4NDk4ZGU4NzY0OTEwNjk5MTVmYjUiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJhZGEtZmlyc3QiLCJhZ2VudCI6ImJpbGxpbmciLCJ1c2VyIjoiYWRhIn0.2lsLPZ_6wigYXhphuOJkhsgJ0EzFtWV_x7nSIitbQHwt2_qoh4O3UdXHV4BQRuvctu7uMulFSCYfPd0R4CwjDQ
run:ada-later	\\x3d20342bb8681cb23bb64169add7a6e1bfc793010e9ec0ae94e8bd239bd193a1	{"id":"3d20342bb8681cb23bb64169add7a6e1bfc793010e9ec0ae94e8bd239bd193a1","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"ada-later"},"expires":4952215514000,"profile":{"agent":"billing","user":"ada"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4NCwiZXhwIjo0OTUyMjE1NDg0LCJqdGkiOiJmODZiNDJjNGYyYTkzODgxNjk2YTAzMDgiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJhZGEtbGF0ZXIiLCJhZ2VudCI6ImJpbGxpbmciLCJ1c2VyIjoiYWRhIn0.CO-6gIWc1yyDRA649Rs1ffgFD7mxbQ0XjO1_kkuHRTWPYN02SHpxNN6cm68MEkyQxSSh4rSePkmlqwa3V6hnAw
run:bo-first	\\x116b9c89a82e3ecace756dcc3109e6318b01a33b85def9649bbf98922278a59c	{"id":"116b9c89a82e3ecace756dcc3109e6318b01a33b85def9649bbf98922278a59c","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"bo-first"},"expires":4952215514000,"profile":{"agent":"billing","user":"bo"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4NCwiZXhwIjo0OTUyMjE1NDg0LCJqdGkiOiI2YjE2MzEyMDc1Y2Q4M2VhNzFhMWMzZGYiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJiby1maXJzdCIsImFnZW50IjoiYmlsbGluZyIsInVzZXIiOiJibyJ9.rOh_hMsA-RQ-8jM16r9nv1UFi_dBVkQ_9JXIIWQX6TcgCfI0KXYrcRpgeBsC5-lKBYBrIa84gpCZTkY3O1GQBQ
run:bo-later	\\x83788a3c6b32ac6cd99b526936f5a1f534398b1415284a595ab00e885a0590e9	{"id":"83788a3c6b32ac6cd99b526936f5a1f534398b1415284a595ab00e885a0590e9","guardrail":"input","signer":"e4dcb371951a26ca647c9b6ba0123a383a24610758873764f87d0092272263c9","verdict":"start","scope":{"run":"bo-later"},"expires":4952215514000,"profile":{"agent":"billing","user":"bo"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4NCwiZXhwIjo0OTUyMjE1NDg0LCJqdGkiOiI4ZGMzZDRjZjE4Njk0ODBlMDBlZGZmNmUiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJiby1sYXRlciIsImFnZW50IjoiYmlsbGluZyIsInVzZXIiOiJibyJ9.mzMtsVzYsBQeygW7iBYZ2PdsG1AHj52VzSFOS4I2UiIY_rgYPY3bwd-H5oMSwX_NJDGXNVkxNl0Q40dflBxWDg
\.


--
-- Data for Name: halts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.halts (agent, halt) FROM stdin;
"faq"	{"agent":"faq","who":null,"why":"A drill.","since":1798615484540}
\.


--
-- Data for Name: holdshort_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.holdshort_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1		2026-12-30 07:24:38.611255+00	t	\\x4a071070df9952ff346127f0e7d8f2a980dbc23515c8e8b1a6cd1e9810938fff349e5b2281b6d66eda4f00f73c72fb8b	25448547
2		2026-12-30 07:24:38.611255+00	t	\\x4fa07a0ac558e85f9f83af837d9e5300935aa98ff670354973e27fb33e640bd6cb4192fdc49e83fbbda16de5cb67e1c6	3481380
3		2026-12-30 07:24:38.611255+00	t	\\x1af95d96f8592b31e6781ce2110511e913ccc5e6c811bd4fb4336172fd48c625e9c1abc8581c120852beb0a394a66360	7959986
4		2026-12-30 07:24:38.611255+00	t	\\xb0cb310a40a4116e07da466db714c637470ed45666c3c54173507be6761f3197f06c709de711fe5b2272da15bf76ad0b	1783680
5		2026-12-30 07:24:38.611255+00	t	\\x1d05fce70624bd3173082ce1910f148707f47bf5a3ec4daacf7b7513671f33b028fabc0d3867883958b2dd5330b4b601	2933313
6		2026-12-30 07:24:38.611255+00	t	\\x30f47ff2e18a2a5b4c9d9e4f452e58ed0b070efd548c77e3d920f4acdc690c4f21d0152ece48078f56b5f553e0247984	1390775
\.


--
-- Data for Name: kept_records; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.kept_records (log, seq, term, record, needed_until) FROM stdin;
1	0	4100062701000346103	{"seq":0,"time":"2026-12-30T07:24:38.771657Z","event":"policy","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","serial":2,"text_sha256":"6a1649bec8de3f5a615b7a69f307d22ce2efe37c6470ed098c0614216473c604","audience":"holdshort","guardrails":{"input":["gGm6cH92k1EC-_hSuOXA5Y55hIBFkj2wUghKkFJLDco"],"person":["E_mm4V13NAIKV7KnLnq-IWFXZpSnkOdL-4_5rbaH8FM"],"treasury":["E_mm4V13NAIKV7KnLnq-IWFXZpSnkOdL-4_5rbaH8FM"]},"operators":{"controller":{"role":"approver","keys":["0doD8_IOb8i-1WfDDdXRDvEoB7EtLSuC-kjbIx-E5y8"]},"deputy":{"role":"approver","keys":["CbRR2j7_dGOOfykchjJASundyt1wFony2GAIWGGgWc4"]}},"quorums":{"person":{"size":1},"treasury":{"approvers":["controller","deputy"],"size":2}},"version":"0.2.0"}	\N
1	1	-216366685853847668	{"seq":1,"time":"2026-12-30T07:24:38.813338Z","event":"clearance","id":"c1d84a516c5cfaa76cd42a28b2c36893f4cfb8371553c0dac9e3e68330f7ee4a","guardrail":"input","verdict":"start","run":"cleared","session":"talk","agent":"billing","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OCwiZXhwIjo0OTUyMjE1NDc4LCJqdGkiOiI3ZDI1ODcyZGIzMGUyNjQ4ZmZmYWZmZjQiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJjbGVhcmVkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6InRhbGsifQ.wJnH7JSB624rBgo-nw__HDrg6JR-yCDNf9nCj6hbeQcQGbeISn_tkNc474kS7UUVwl61d2QoacpuJNJsolEeCw","prev":"e9f1914d"}	\N
1	2	-1886488063427267213	{"seq":2,"time":"2026-12-30T07:24:38.856243Z","event":"clearance","id":"e5d1d919f26735738af1df4470b7b3b6ffe5c6f826a4484ec34a1ea90cfa92b4","guardrail":"input","verdict":"allow","run":"cleared","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OCwiZXhwIjo0OTUyMjE1NDc4LCJqdGkiOiJjODE5YjBmOWFkNDc1MzgzY2E5MDNjNTQiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJjbGVhcmVkIn0.OUgqaFSBLLw8CcLZbDv8UOzTi1rInMqG9qQm0_7YZVvUPlQwh3DzF_gaYafxlilhbj4iEubyVcO2P9d_TJuKCg","prev":"bb73f2f1"}	4952215513000
1	3	6054963701983341853	{"seq":3,"time":"2026-12-30T07:24:38.879627Z","event":"clearance","id":"c992b99522b4db3ff9147169b858b071707be78556e1e538ba0e3b7b9c626058","guardrail":"input","verdict":"start","run":"denied","session":"talk","agent":"billing","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OCwiZXhwIjo0OTUyMjE1NDc4LCJqdGkiOiIzMDBhMTUzMWU2ZGViNDAzYWNlZmQ1M2IiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJkZW5pZWQiLCJhZ2VudCI6ImJpbGxpbmciLCJzZXNzaW9uIjoidGFsayJ9.3t7gtiDRR4fTGnDDFiIcZohKvZOzjppsNZjZEjwsimO-DqhxGYYj3PiLQwVuU3IHhuDBLvhhC098XlBXawUWDg","prev":"87696caf"}	\N
1	4	2432331325085622353	{"seq":4,"time":"2026-12-30T07:24:38.901045Z","event":"clearance","id":"21c16073ffc8a05102b9829847767a6845c9b81521905cf48bd613a5e22f6b14","guardrail":"input","verdict":"allow","run":"denied","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OCwiZXhwIjo0OTUyMjE1NDc4LCJqdGkiOiIwOTgzNjkyYzY4NzQ5ODFlZTcwOTZjYjkiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJkZW5pZWQifQ.ry5zHYLNekUi1C1i5I16psW4P6TmBEkZHRrwJ8K0GMg2UV4a6w9s5UwnFTLXf_yD1gt7PpKUZH2rjIsXLthgAQ","prev":"1bb78c91"}	4952215513000
1	6	2224151082615606612	{"seq":6,"time":"2026-12-30T07:24:38.960185Z","event":"clearance","id":"1eddc5a0261a8d54d7851cb104a86a90085dfaf739715d540f68660987577f5f","guardrail":"input","verdict":"allow","run":"ended","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OCwiZXhwIjo0OTUyMjE1NDc4LCJqdGkiOiI4M2I0MjcyYzNlNWUyZmIxOTQxMDQ2OGIiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJlbmRlZCJ9.BlWRiFHH3RgyUY8ZlRfNfRvc-BtLavrYPJUiQgUyuj6rPkL3VCisiUMYu20PMBvV9DiuDTx5v1FWP72QtUcFDg","prev":"dc846be4"}	4952215513000
1	7	8698545105502197751	{"seq":7,"time":"2026-12-30T07:24:38.981298Z","event":"clearance","id":"39d28dcd78c4eff6c9e1947ccc6c6e386e69cd2f6cc19f366bc30e33e873bd35","guardrail":"input","verdict":"start","run":"spender","session":"talk","agent":"billing","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OCwiZXhwIjo0OTUyMjE1NDc4LCJqdGkiOiIyZTEyODY4ODdlOGNiYWY0ODhlMjg0YzUiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJzcGVuZGVyIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6InRhbGsifQ.miIOBzbWK4LIJsZIREME16VH2PFVigd-A3R9OgO0e4tDkapjP-tEYVYt3priigSzTcjkKwqegY-exqx3K7OxAg","prev":"e2b69599"}	\N
1	8	6702383856262546080	{"seq":8,"time":"2026-12-30T07:24:39.008135Z","event":"clearance","id":"5d03a69b44d782a0676014901dcb520ee886274f00c6d2ade6e3d95a41dd101f","guardrail":"input","verdict":"allow","run":"spender","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OSwiZXhwIjo0OTUyMjE1NDc5LCJqdGkiOiI0MjEzOGEyMWI3NjBmMWYxYjM2ZDE5ZmYiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJzcGVuZGVyIn0.YT8BquFVvPh8nZHxIJaRw3i9YI3cCRFIlY6cDeAbafzf2t9BlwhwQwABgJLjmummqz98qfjb9zrRRmT0AMZ3Ag","prev":"8a7a83bd"}	4952215514000
1	9	-6828961783497827595	{"seq":9,"time":"2026-12-30T07:24:39.040496Z","event":"clearance","id":"1c61df9eba31e260d80a4f24fc6876e66ec8c0db725bbb8bcf8452a3721776a4","guardrail":"input","verdict":"start","run":"halted","session":"talk","agent":"faq","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OSwiZXhwIjo0OTUyMjE1NDc5LCJqdGkiOiJjMmViYjZmMGNkY2U1OTg1YTU5NjEyYWMiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJoYWx0ZWQiLCJhZ2VudCI6ImZhcSIsInNlc3Npb24iOiJ0YWxrIn0.-anqwdcsYwTQixftmQjRHHYjRFo6j_0-mFWZdT30PM2rzbe0pnC2czCwNy3EtZhquKpKEUMCb9vMMM59yt-4Bw","prev":"940bf60c"}	\N
1	10	-3330736681481028966	{"seq":10,"time":"2026-12-30T07:24:39.061604Z","event":"clearance","id":"d1c6d8a29bf5ba9a43f6da013f1c592fb14ddcf058193442aac4e7a84a8e75cd","guardrail":"input","verdict":"allow","run":"halted","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OSwiZXhwIjo0OTUyMjE1NDc5LCJqdGkiOiJjMDMzYzA5OWYyYzM5M2M4OGZmODZhNGIiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJoYWx0ZWQifQ.V19cnv_kB5zy7zGHa3HhURSIfDdEQuRHB_ezz9_g7ZAtZlNSqxI0sAVjbzbIIDCzN3kZzZ1TCViFV8KmJ-pUAA","prev":"3515aafb"}	4952215514000
1	11	-6831732661610675918	{"seq":11,"time":"2026-12-30T07:24:39.084092Z","event":"clearance","id":"cde5cc5a160365694d5fac99973e7cdba91c609fba2e1a09fd3baba2829a43b1","guardrail":"input","verdict":"start","run":"keyed","session":"talk","agent":"billing","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OSwiZXhwIjo0OTUyMjE1NDc5LCJqdGkiOiI4ZGEzMDBhODE4NGZiZjQ2MmI2YjlhNmYiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJrZXllZCIsImFnZW50IjoiYmlsbGluZyIsInNlc3Npb24iOiJ0YWxrIn0.dV50A-KdmHLTNSHVrZD1FdEnWFQVRGe3mbcZdhqHZhHdIobCJPU7rgGdOxPsHfD3dufRKE3fA5F_x5_rSAQMDA","prev":"8dd21dc2"}	\N
1	12	6985361554240355909	{"seq":12,"time":"2026-12-30T07:24:39.104263Z","event":"clearance","id":"60f0fd52d42abe45ba86ef1a72e062ca15ad44cdeaa7b4d22fac6a82830167d1","guardrail":"input","verdict":"allow","run":"keyed","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OSwiZXhwIjo0OTUyMjE1NDc5LCJqdGkiOiI1YTdmNTNkOGZkYjEyNTdlMTdkMjVmNGMiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJrZXllZCJ9.Yxx6H3mb1WBsijKcIjbHqXT89OfvRIvUNeXTTjIwCsXOb5iNH9MAc13E9rqEj-386Gt9WXYJL8l_4xWZjFGWBA","prev":"5b05d151"}	4952215514000
1	13	-7189223921118532722	{"seq":13,"time":"2026-12-30T07:24:39.117226Z","event":"clearance","id":"9c3abeef12fd2b8e03106cd24c282ad69723622426b384fbd4de13a9365d9d31","guardrail":"input","verdict":"deny","run":"denied","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OSwiZXhwIjo0OTUyMjE1NDc5LCJqdGkiOiJhOGQ1NzhmYWIzZjg5YjBmMDcyNWIzMTUiLCJ2ZXJkaWN0IjoiZGVueSIsInJ1biI6ImRlbmllZCIsInJlYXNvbiI6Ik5vdCB0aGlzIG9uZS4ifQ.JFQtlxEywRyOPhi5IEsipxknnD9DtAlzhyRtkAbxUEHnd0oryoWy0i2aIvkPAUTvU-JBenm1TSjxQbHg9SCSCQ","prev":"b9ff5d47"}	\N
1	15	659894907920643656	{"seq":15,"time":"2026-12-30T07:24:39.152990Z","event":"clearance","id":"86c27256d53037d34ea6a93f031f1ea455ce0d0aa15c93d436345d6ecf308e62","guardrail":"input","verdict":"start","run":"child","parent":"cleared","agent":"refunds","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OSwiZXhwIjo0OTUyMjE1NDc5LCJqdGkiOiI2YWFhOGEzMzk3NGY0MWNhOThhMzliOTIiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJjaGlsZCIsImFnZW50IjoicmVmdW5kcyIsInBhcmVudCI6ImNsZWFyZWQifQ.O6GQJ1gmapIG-BHzX-F4ujeHKkQfUpAL-t8EFhWy7vYjMHYoHRfmOAAsHpFlfV0owhdV1_Hi5hJCnYX65UXBDg","prev":"383969c8"}	\N
1	17	-6844153272497171046	{"seq":17,"time":"2026-12-30T07:24:39.181342Z","event":"clearance","id":"a104aedc4c7a959a9fd24431706a832c334467e73f8055dd375d251ea7d29ff2","guardrail":"input","verdict":"allow","run":"child","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ3OSwiZXhwIjo0OTUyMjE1NDc5LCJqdGkiOiI4NWEwZjAwMzBhYjZhZjZkYzgxZGU4MDQiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJjaGlsZCJ9.MK_QBiPjC1XF9lVY9PWh0kgk0PKTEdwjV3njlQvU1drLTjnfathzkCPyd9xY57VbfOvwUfTUIFO3X9JoMC_kBQ","prev":"fb91b4ce"}	4952215514000
\.


--
-- Data for Name: label_key; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.label_key (secret) FROM stdin;
af3dcffa-6a23-42ef-ab4b-f312915ba9a7c2397e95-791c-4c02-856a-58fe8814035d
\.


--
-- Data for Name: labels; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.labels (subject, label, id, log, expires, entry, hashes) FROM stdin;
labels:4b9a31f196cb3a0a9840b6c2e32691371cc7ece5af432fc6905da5e210260537	user	\\x5696b4030610e42cc012e289ab5f84f9e58c4dc6db63bb5c9098186edcea48e9	1	\N	{"id":"5696b4030610e42cc012e289ab5f84f9e58c4dc6db63bb5c9098186edcea48e9","label":"user","time":1798615484191,"content":"none"}	\\x
labels:4b9a31f196cb3a0a9840b6c2e32691371cc7ece5af432fc6905da5e210260537	user	\\x5d1da0562f79ccfcc9c4a7ff6efcf89882eabf808f9748c310c4addeb68c54b6	1	1801207484191	{"id":"5d1da0562f79ccfcc9c4a7ff6efcf89882eabf808f9748c310c4addeb68c54b6","label":"user","time":1798615484191,"content":{"hashes":0}}	\\x
labels:4b9a31f196cb3a0a9840b6c2e32691371cc7ece5af432fc6905da5e210260537	user	\\x96fde47cab8988377c58f9e09e2f7668f314632e1c03a4a2fd5e6f3782328e82	1	1801207484191	{"id":"96fde47cab8988377c58f9e09e2f7668f314632e1c03a4a2fd5e6f3782328e82","label":"user","time":1798615484191,"content":{"hashes":11}}	\\x049d48ac64616a5c1e19d6fa38d724922e60d613f5e132a2332d4339d6917d785ba912f344b5966e5e70f5424d84bf06861e803d7a5b8fd49441f4a7af66b9b2dd898a5a0402d236e7c2bf667fb4a98af5e89fc3681fe768
labels:4b9a31f196cb3a0a9840b6c2e32691371cc7ece5af432fc6905da5e210260537	trusted	\\x736dcda711b199122d07afe159f39663d64fd96a5fcfda23c9e131655f0c963c	1	\N	{"id":"736dcda711b199122d07afe159f39663d64fd96a5fcfda23c9e131655f0c963c","label":"trusted","rule":"contacts","host":"shop.example.com","path":"/contacts","time":1798615484221,"content":"none"}	\\x
labels:4b9a31f196cb3a0a9840b6c2e32691371cc7ece5af432fc6905da5e210260537	trusted	\\x79e2f0375ef7c05265a42cd202e3a5f5fbd9ef7a3bc85be6d1105bde34ac38c2	1	1801207484221	{"id":"79e2f0375ef7c05265a42cd202e3a5f5fbd9ef7a3bc85be6d1105bde34ac38c2","label":"trusted","rule":"contacts","host":"shop.example.com","path":"/contacts","time":1798615484221,"content":"awaited"}	\\x
labels:4b9a31f196cb3a0a9840b6c2e32691371cc7ece5af432fc6905da5e210260537	trusted	\\xbed6f7fd1e27e7b5d2699f952a815a474d70043605f1f5ef501a97792db0678b	1	1801207484232	{"id":"bed6f7fd1e27e7b5d2699f952a815a474d70043605f1f5ef501a97792db0678b","label":"trusted","rule":"contacts","host":"shop.example.com","path":"/contacts","time":1798615484232,"content":{"hashes":1},"ends":"79e2f0375ef7c05265a42cd202e3a5f5fbd9ef7a3bc85be6d1105bde34ac38c2"}	\\xab42725d6b5fe770
labels:4b9a31f196cb3a0a9840b6c2e32691371cc7ece5af432fc6905da5e210260537	untrusted	\\x28dde78166341f073f96073146eb67b4113b1f166b66a02619ad0cb4b0e6e709	1	\N	{"id":"28dde78166341f073f96073146eb67b4113b1f166b66a02619ad0cb4b0e6e709","label":"untrusted","rule":"news","host":"shop.example.com","path":"/news","time":1798615484238,"content":"none"}	\\x
labels:4b9a31f196cb3a0a9840b6c2e32691371cc7ece5af432fc6905da5e210260537	untrusted	\\x913bce310b67deba12d368f07cd9b3adca34d903639d646089007fcd8b1faf7c	1	1801207484258	{"id":"913bce310b67deba12d368f07cd9b3adca34d903639d646089007fcd8b1faf7c","label":"untrusted","rule":"news","host":"shop.example.com","path":"/news","time":1798615484258,"content":{"hashes":3}}	\\x3d4b77c0cd3a0ce0553aec653725657685668fcb334c83a4
\.


--
-- Data for Name: last_restore; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.last_restore (id, "time") FROM stdin;
\.


--
-- Data for Name: logs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.logs (id, key, writer, size, heartbeat) FROM stdin;
1	holdshort/c0f26f401f8b4fc5+9aa8e000+ARsYtOnNhu0/ItLmdnIDjRgyHGy4WkzHv2J6MUeN9547	6137125202292574028	374	2026-12-30 07:24:44.541041+00
\.


--
-- Data for Name: mentions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.mentions (term, log, first_seq) FROM stdin;
7025841721	1	280
199101820905798341	1	280
8274417101408850926	1	280
-8689568633419499517	1	281
-5706247255877864880	1	281
-2927966172885479336	1	281
-8689568633419499517	1	282
7025841723	1	282
-8689568633419499517	1	283
4336770099217106201	1	283
-3967487551337734081	1	284
1947281630574867049	1	284
5174591473857517617	1	284
-3967487551337734081	1	285
7025841723	1	285
-3967487551337734081	1	286
3729942730050203427	1	286
-8689568633419499517	1	287
7025841724	1	287
-9015050031388545143	1	288
-8689568633419499517	1	288
7025841724	1	288
199101820905798341	1	288
-9015050031388545143	1	290
7025841724	1	290
199101820905798341	1	290
-9015050031388545143	1	292
7025841724	1	292
199101820905798341	1	292
7025841724	1	293
199101820905798341	1	293
880724469477760502	1	293
7025841724	1	294
199101820905798341	1	294
880724469477760502	1	294
7025841725	1	295
199101820905798341	1	295
8274417101408850926	1	295
7025841725	1	306
199101820905798341	1	306
8274417101408850926	1	306
7025841725	1	311
199101820905798341	1	311
8274417101408850926	1	311
-8950883216333586044	1	318
-5531554897170184902	1	318
-4721794961320978706	1	318
7025841725	1	318
199101820905798341	1	318
6123027229871776409	1	318
8274417101408850926	1	318
-8950883216333586044	1	320
-5886710419472861320	1	320
-30449034257878576	1	320
4228399728074535923	1	320
-8950883216333586044	1	321
4002352113773403832	1	321
5076816011001663330	1	321
8992438473938559939	1	321
-8950883216333586044	1	322
7025841729	1	322
4002352113773403832	1	322
3034848423524757937	1	323
4002352113773403832	1	323
-8950883216333586044	1	324
-8325678766568798212	1	324
-8282801901190597272	1	324
-7430980227403022094	1	324
-8950883216333586044	1	325
-7430980227403022094	1	325
7025841729	1	325
-1612226237311191465	1	326
-7430980227403022094	1	327
-5538717639795527880	1	327
-8950883216333586044	1	328
-8574620050278809342	1	328
1469280982737345330	1	328
5259802238850550734	1	328
-8950883216333586044	1	329
7025841730	1	329
5259802238850550734	1	329
-6677714274207726905	1	330
3714776509637696430	1	331
-2594152474381903809	1	332
5259802238850550734	1	332
-8999330234988831760	1	333
-8950883216333586044	1	333
-7576335017046934005	1	333
-7275430328956416860	1	333
-8999330234988831760	1	334
-8950883216333586044	1	334
7025841731	1	334
-6314115131857521792	1	335
-2322492054420541223	1	336
-8999330234988831760	1	337
2243405174094620618	1	337
-8950883216333586044	1	338
-4721794961320978706	1	338
7025841732	1	338
-8950883216333586044	1	339
-4721794961320978706	1	339
7025841732	1	339
-8950883216333586044	1	340
-7360244370578691751	1	340
-3813335918299515693	1	340
1886174058555745196	1	340
-8950883216333586044	1	341
-3813335918299515693	1	341
7025841732	1	341
-9051392547450780301	1	342
-4477216983334922342	1	343
-3813335918299515693	1	344
1287141568111210894	1	344
-8950883216333586044	1	347
-6426654527282756457	1	347
-1863590486799490623	1	347
874421712814550539	1	347
-8950883216333586044	1	348
-6426654527282756457	1	348
7025841734	1	348
-6426654527282756457	1	349
8300339061655041424	1	349
-6426654527282756457	1	350
4293022605526595291	1	350
6088057137999743486	1	350
-7348970739372834104	1	352
5447721612944816650	1	352
5997117544246258758	1	352
7733666427480995554	1	352
-5521226951211027471	1	353
-3784170701442185135	1	353
1371071316255596858	1	353
5447721612944816650	1	353
7025841735	1	354
5447721612944816650	1	354
7733666427480995554	1	354
7025841735	1	355
5447721612944816650	1	355
7733666427480995554	1	355
7025841735	1	357
5447721612944816650	1	357
7733666427480995554	1	357
7025841735	1	359
2631440913622676998	1	359
3521038684473069189	1	359
5447721612944816650	1	359
6668178437094311520	1	359
7733666427480995554	1	359
-7981053291507477588	1	361
4404577797950414002	1	361
8041289657627965324	1	361
7025841735	1	362
6668178437094311520	1	362
-3570526994174553421	1	363
7025841735	1	363
1255269036198870730	1	363
6668178437094311520	1	363
7971725568710466500	1	363
-8973270265434559380	1	365
-1754050800265713077	1	365
1711881250389943654	1	365
7025841735	1	366
7971725568710466500	1	366
7025841735	1	367
7971725568710466500	1	367
7025841736	1	369
6668178437094311520	1	369
7025841736	1	370
6668178437094311520	1	370
7025841736	1	372
6668178437094311520	1	372
\.


--
-- Data for Name: policy_texts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.policy_texts (digest, text) FROM stdin;
\\x6a1649bec8de3f5a615b7a69f307d22ce2efe37c6470ed098c0614216473c604	\\x232054686520706f6c696379206f66207468652073616d706c6573207468617420606d616b652e7079602073746f7265732e0a76657273696f6e3a20310a6f70657261746f72733a0a2020636f6e74726f6c6c65723a207b206b6579733a205b636f6e74726f6c6c65722e7075622e70656d5d2c2067726f7570733a205b74726561737572795d207d0a20206465707574793a207b206b6579733a205b6465707574792e7075622e70656d5d2c2067726f7570733a205b74726561737572795d207d0a67756172647261696c733a0a2020696e7075743a207b206b6579733a205b696e7075742e7075622e70656d5d207d0a202074726561737572793a207b206f70657261746f723a20747275652c20617070726f766572733a205b74726561737572795d2c2071756f72756d3a2032207d0a2020706572736f6e3a207b206f70657261746f723a2074727565207d0a627564676574733a0a20202d207b206e616d653a207370656e742c206d617463683a207b20686f73743a207061792e6578616d706c652e636f6d207d2c207065723a2072756e2c2073756d3a20626f64792e616d6f756e742c206c696d69743a20313030207d0a20202d206e616d653a2063726564697465640a202020206d617463683a207b20686f73743a2073686f702e6578616d706c652e636f6d2c20706174683a202f637265646974732f2a2a207d0a202020207065723a20757365720a2020202073756d3a20626f64792e616d6f756e740a202020206c696d69743a203130300a20202020667265655f73746174757365733a205b3430345d0a72756c65733a0a20202d206e616d653a207061796d656e74730a202020206d617463683a207b20686f73743a207061792e6578616d706c652e636f6d2c206d6574686f643a20504f5354207d0a20202020616374696f6e3a20686f6c640a20202020726571756972653a205b696e7075745d0a20202d206e616d653a20726566756e64730a202020206d617463683a207b20686f73743a2073686f702e6578616d706c652e636f6d2c206d6574686f643a20504f53542c20706174683a202f726566756e6473207d0a20202020616374696f6e3a20686f6c640a20202020726571756972653a205b74726561737572795d0a202020207265636f72643a207b20616d6f756e743a20696e7428626f64792e616d6f756e7429207d0a20202d206e616d653a206e6577730a202020206d617463683a207b20686f73743a2073686f702e6578616d706c652e636f6d2c206d6574686f643a204745542c20706174683a202f6e657773207d0a20202020616374696f6e3a20616c6c6f770a202020206c6162656c3a205b756e747275737465645d0a20202d206e616d653a20636f6e74616374730a202020206d617463683a207b20686f73743a2073686f702e6578616d706c652e636f6d2c206d6574686f643a204745542c20706174683a202f636f6e7461637473207d0a20202020616374696f6e3a20616c6c6f770a202020206c6162656c3a205b747275737465645d0a20202d206e616d653a207772697465730a202020206d617463683a207b20686f73743a2073686f702e6578616d706c652e636f6d2c206d6574686f643a20504f53542c20706174683a205b2f6d61696c2c202f637265646974732f2a2a2c202f76312f2a2a5d207d0a20202020616374696f6e3a20616c6c6f770a20202d206e616d653a206d61696c2d61667465722d6e6577730a202020206d617463683a207b20686f73743a2073686f702e6578616d706c652e636f6d2c206d6574686f643a20504f53542c20706174683a202f6d61696c207d0a202020207768656e3a202722756e747275737465642220696e206c6162656c7320262620217365656e28626f64792e746f2c202274727573746564222920262620217365656e28626f64792e746f2c2022757365722229270a20202020616374696f6e3a20686f6c640a20202020726571756972653a205b706572736f6e5d0a
\.


--
-- Data for Name: pruned; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pruned (log, size, checkpoint) FROM stdin;
1	280	holdshort/c0f26f401f8b4fc5\n280\nqvap+71UxICkdtRkZXd7uDATySf4ipWdY1f7sYzmATM=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAFEMaP/SKYWQ5X9FqErWd1IzlnGN9xD2BnAdtXyOzjJkyLlcwm1EcAGsyyNLCXgub/wKABC+vuHG6FGmwZrtvQE=\n
\.


--
-- Data for Name: pruned_leaves; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pruned_leaves (log, block, hashes) FROM stdin;
1	0	\\xe9f1914d35276c38a65568e8200c4b6ef0bc2236106e2bc88a3741c85d08f53074c4ff9673529e6ab4df00680be73f6ff0b04fb90113dc6c181a247cd2818ab287696cafc2f9c738c6cb4c6d4323fe82d3ee9d8617bc12f6ad9024544f07fa66f9de1db84c403b94c2fcea50902d99663a2632d7f1c7eef4560b380fab6770c62503d626a8199b4f9f209fcc454792375b48b215df5575a6d2cd0c746ed68931feb419e8c25ddd7ed0dc423a382ec13f86e37a11bcba92f91bcbc2189ae55512e2b69599ff68ef635eceeaf37b83125f9d8cd1338e8f9d7c91461dc59843c7a31ae10d0ee8d4dffbf914f88b3266f99e738303c3884d95d702dcae0a1d4082d4940bf60c51c5657edf8edbe625eaf8a09976f7e8deaca5c7c4ea3a3029830be2267e139a349076dfb0299eb69280be0d20cd6e60ffde4ea8c9d3b26f992c92c48dd21dc2b3d7e33c0e6700ee37ca24192f00983ec4b2aa0d884a21ca726683fecfea995b80e6943f3cb70d42bd0571352cf505ebf7485f87423afd26fb4e7ae2b9ff5d4794ecbcb92b2121d819f641f39494f5d0908224b69ca752d67ac7119641a1460a0d7ca42a4e6c47b456505ccd239e63c6bca1049a5bb45a69009381c3383969c892cbe8914961fe456f1a0d16753f12e99a3c6ab129575016f39d9f45685d89b14a186666a4011ddfafd0a6d30478b446ce00b439751a37b04963229ffb91b4ce738a832847aeb407044a9e146597fd7b237f0589a5394b82a7d7f27d2139c712203f1b4c42e56912bc050b2d2d28e7ad4f3e8a6446d86f20a2a0c5e58fedd0cade21ea3d02cedbd5361b1a888910d6e5633d6318171176b6bb0eaa5380fe09a615f74864d0125ded957b41ffb54fc679d09f86367596c4e52c7512e262a68cf6585289a6af2045b39472b80741cc74a77083113cc89318508e7ef7d1c6d513202e88a9390bc94337d2346f2ad169ed7e26fd7183ec7516d14fc1c0b05e92b5b56281cb2e086bd8a377fc55ac1622b25169a11c8f9c4ff6e70ae86efc0172fb00598885996ae7af3315b2c8bf2d8127f892b758c066ce2713efea615617b350a29110ea9b6cb049e5288ca21f45da6145bfb503469191344e34c6f6b0a2ca991a355d26815b0b674f6d5d737a49a8c5dae5807e0362e79ca0c39762b45923c8bbf7420f5195036346dca6dcda09088527db7a6f4665d11ad2e4fc83efd4deb557abdb1cceb778a618b1c0199b5d4ba53d6189d9242acb582bc5db4033978c87294fd7f78da5b574e13c1e24bdf45c5500c0b2fa13990e03052e01cfcfdf9fcdf91cfe1389bea9b6c93f8e6bf152b4b39a02a38f47f3ec01420483f6570aaf93a2035ad3c5ea7e68d1fda225521e15eb6bdc21fab992422447f6e8818d38079299af7e0748e94cbd664363a556f34fe039581c843b7411329e28b6bd8ab240c330d07c8045c13a83d44e0e08361e1bc45b355d7ba14c87d3c541bb61b54eccc1a87c08ed515884430db5a2d8d2a80be6c0e470002334f553ed4f30e0e33bc737819426cd902c49eba079ef50fdd50354dc841c344c42d3778f99bcf801a504da1ed732e5ffd6338b78e706aa4916bf0dbb25500c689d9abd672ad30f51af9d7254f8d7f3ddcfe631f9ad4dc68d20128b38b2a3574d7ceb09a7e33a7da597a3f15995a2ec2d83ab73108f727e89d21cc50cb3f13fd1caf11b127bafba436bbcee2fe442a820ede8a73ad4cd40afeb00405c02e9b7ffa0e3d0e0d42bc177756b19211676c553119e47b6de1e140e10556c44c210f4cde9e47bdd9494d540f2243339f5bac13d16e8afd9978eecaa8e02b8bc99f5e09afcfeb0fcf6b0a62c8c5376935108abf27da427def35862f01e2b817af85b2848b82742549ed51f8482a8e8ca5aed94a7dda9c449797b6826b97a3a399d6f095f78946d6873599805d73b10f3e43805a5e5fa73732829004d95053d9dce0aea393534addfce9f3bec5e5e354afec941c35f4cd9159008a9d9bc0eba87b4a22f3480383eb2a4d3d3eb3f43f7e688cd6d83f9a342d078e51fc162df94067b112178fb101c3203817c00a67d2ec7b5b63b2e4c20cf2b09f6146635fb1bc8b35161bb93943c3fc8504bdb1b41ddda3a7a7ac22a028e3938e5847b6ecc172b0d10ee249d4d96d8cfa782153c031c9e299cd39e31ac60b4885484c166a73c41f179bed16d12b07c4bb200f76775c5df184f73480278cf2d78f00e1beb945581b43062e96f9d2c1a23a1b59fc8503e00eecfc9f212716bacf842bbb4350084ddbc0dcfb1f926b24f66efac318dfdcfaa83ef7baf379eb563f2d9e3e461417351859ade2be7d9b39d548c71995137feee0f43b64818a02ab467dbe6c1930dda0181b393fd6152f9d6b0d43cfe52c3744e4ad78ae1c3917435f71bc394cde32a813ca0a6a8bb22f7811271f02323cad2366f1e8a728e5967994f375eac9b2e61082e6e495d3c70e145df21b349c5fa8b3046a5fb8dea6fe1f327a547c1b35912e08f3e52c5352c8ec623ad1d51ee316ca28c321810a9c3edaed8d633906560fd54d21daf38589946f75726635039b696c395d95a71384201405937b9ccc6eba3c9365119074faba488aa2722d67e737465f7a88b1b6bd88f837545a01c67ffcba63e199a77222a6482d7c99adbd034b657175b6654912d0ff0b5fd7565c6b899afc4eff5c850d158ed9303920e9f29efcc5c964ae6aee1e769cc7c0e0e487e3b35ceeef93c66a9bef1d1efddf138c32bdb6a3222d2e44c60d010bf3645aa9314e15c7b3ba4a1d108ff018ee28789a28720fdb02ceb5ccb9ed82c18c1808ed1a125f1420395f42dfa31a661c1dc8239b0a19beede38f97823623f5cff8d04b3e6c06290450abe59a23defbf5947057c8bc8badf92d5c08b1a16d6384b3f956d8976270d22a7eb2e0d23109fbb2e4e0f8de496dcb4844d398b9077aece1c15809e91fa319e9fb21b8c2a9c08d224b57d91e818b6d67ddb19686eb1528243d8e67434d4ecb23f2953bec607d3aa14f8dbe7d0e744732b284a09fe7e567c4c8016a8d2509045e7e641d0019ea3bb7e15911fcf4bedb05eb9ceb22021327a6196289e5e87a2bfd1a2b30563f9014a8c5ae88a0c2251616d891eaa222fae12ca43f9430b478044a4cf0704977b9dfc04016d8d98aff41e7babf2e0ffff218a34e1d27b11ab2dcff7af89e5d893a7d2f0ae87bf6cd2283b4c61675db802a3743fb2234bf278e44ff578b9761fe56683d6656c5c5cf50bde55a7a2a8c2e4986ed616e0662b3b435079059f846e14492337720f643c53d318f236a474f99e2f807775d1c44ac945cc8a6fb3dc478f34d2aaf3c1f85225e8402cf252f609c166cb6a77beaa8139140b4c488afcc482082bdba057883591a90aee2d414a011de0af480cbaa03f8b85a27cbed65895dd79a70652a411930f66f6656e26722d14909d07f0ea67267972b58d28391041e514fcfde596e531ba632a8d8c02697db448a26cfb67edd904ab10fa82d093e8ea9ac5f44ffe61622614d7dc3b3500da5956de54caeaec6b96358703fe0de3829782f83e922587ed7d73cb5e208e0deac85853f0235b65cff8e105b0b2d6348b95096cd13878d94f51a712fcf85411be9dbdf99c72661cdbba0ca155205d64195e36ca2222cde512d98951fd22b4892e8a04728e6c9059c084df53aa7dcfb35c423fc95459eb786725b0b168d521fbaa7234a0e7279a012c5c950ec403bbb58799c9e1462941e843ab9becb0c547ff5b597279959d7891f4b2dab287aad53fac72782cd124d8711fe260fcf39b360a478c988e5239574fbb029d66fe185b8acff04be314bb0317e89c5cee47daeb9417909a571f2ffaaba3324a718895440d92d09f28c23e84c0a6df2d4f9624700c4cb7cf1f03cdd56604b5a78035c32d5c13e7fab1b3b74f916f35243a345f70a8fc900153ca997deda4c3b50e4cb1993da83b879c8a242c0d0ee126c9c260bdc03431eef4a19fe361106b6b9f556ddad189511adc17101246a271c222781fea4ca5de55615d1f53549d0eb2b07976bd9e18919851d28ff15fc56d8456732a9a532d118bbe645991132dc0db3971867c983ae3c4a0883177b0c5425dfe70d9cad87e260fcea53731e657d9c20a26faa60e237149784d1a13649b7bf3602cd060aaf9b49fe60726a363a5e89cd253e460ee3c48a057e519a565c4380756d89f1112615bacb075afe0f3d3401994d33408aa879a747bdc52a9608c57def35fc81a7c512c7065d64950ab6bdcd7af6a64f1204a5710b7112964da7aad5ce816804be5f2dc6a1f3b2fe88878a502bd8106895a12e17b83faf7e27bca6fc3d861bc71cafa483cd73dd1850558864337d3d23b92a90f82bfc198c66faa26267b010f7f876f32f28bbee2874a498b9a1efa2bce4c4da8e4ea7e0daafc7d9d0284c5e7a14bb571789befde332a13289ab012cb565f8eee13c2f843c03ba0abb87417b85f1297f68b0a1bfe5e5391f4e54205ebc2251c4381b168946414458f006db75631ca6f83caef5a37a6acad53ab10654d6d1d83aa9f00f625f94bce6f7e8fbeccf05c25426ff8595eb16eadab1337f7e3ac71134e4c2a07b8cd6ad113e16143b4943563d7ac5fe563545209653fa8846ac01c6e101e8151fadd2d6912b01487c6a8c2273a57d8414f17d1eefc3bd0f11d72d9ae62745867e97ebd7547fc1cdb0cea86ff6ade71caee7ed025284856caaa1fe2b7559de7ec171ec5ef8c71bda472bfd19191d4b835d171f58cd0ea211ebb2f8324b49a2b5c9b49cb08f2de951c6c6cfe3f924ad63044ecaf66fd70a7825400e9eefacbaa784e3f5b7b4a11c26e667d5c9194ae07ccad95163fc18d432fab6fc7512fd6c10769abfdb2193c9f6a1e6d8da932576544b41be5cad730c284581dc3e7f9361bf346874882345b9cef779a10dd72e577a870ddc978e047faa15f628a0d50404032000c211d9dfe6e5201a01416e609be64306aa2ed78651213df2b956eaf85e2135c580f1d4031ce5babea1d77535769ba381ccccdefaeddadb20e2dd08d360cc613e9ca384c9743e6a41767e650898756b20ec1e22d580b4bf815ddb6bf7ede3ac43ad5bd28225940335ac2d4ffb0effa8b8e45dbe060a6059a5d80b1dce9d0cab25047001d9fa27ea565f82a50fa7f850917a80dfc16b8960f5a0826ce4881366b33bc54138afc33a2b17ec966fe6afb780494a6293d5e60a223f7034657c01f3989e1c3cd25bb6897de1bc3daded8664cac6eebd33487f9f9204679a5da2d725da1c6d903497756547edf4f76ff65b68c316b6187e330179d8af40cb6601ffc6eef1c4819cb2cb12d72b34ec26b790f11a03b760f509893447802c7a0dba60273a80c9c90fa5cf292cd883f7d53d5649cf7e951a2c5c9a2ac960f8cfeb2b7d05e3b47ac0846bf6fdb0fc0d44e649ef890cdfe3a97bab47aa1a6eb1d6bc54b525dc467ce356ded2ec7907e2cc300a4a0f3087b8a393ddba2513c9abc8bc94b0d68f50842a806182f2cd7670d9661661903296cd7563bbd01fcc37bcd0254e3eb79c767d6e6244534bcc0efd4cded3e5f7873fde3508b638895b3d02be40d2c35d6c8f558bc95f04efdaf093c5ed6b8b5b9d1c4fabd549bac9472bd7dcd18c0c20155d5b58d0d34ee7a6f35215475d6d624e13dfda069f568c08856ebbefb1036e260f6080e53c2546fe06688da880b24ba511f778466cec36c81eeff14ff483d703a3101d65bf498ad1ac908054e529d78c44d55ba9a7a60e8e29d2c2d90146af4bfb8a1b5eddbb14142fc930450a12de9b689b4f00b9a68f166d299a2f1363202b5bed248e9d343a998b20ee9e4834c2d9b714e40f7730da088b67f4ac4e663762b79be7c28ae665fe77c8f9ff9a128ed68be76c927cf95782456cf31c6a6ccb75001c0d778950d16529a4f5033cc86c92d404811bacf1f5fbd3898c1c18462fbca5a149de7e04fc003dd89e50658c1798e03db4ce5330904a3417a6d45ac5de946bbbe156799ade9187796b27a8de0167f825c606f66bbf9beab92d194a65a897548e118ea2b43aadef2ba3169cc48c29d71fa586276dca7fd49c4364d2ead69a7e14e09ee6f2bfb856aff4ef110952a26783fe0c5a908f61cdd89494e33186386e23a475bcb62b84516f5bddeeded64748bc56692d324da07e302c264a47de9b04df790cf3f96a149080c5a4895204c5a839e289f8413fd98242435dc6f9ba9edcd9ab266d116625d097ea27bddc000a77bf1a2a56f5c2c78369605c03618adcf434db02743c2c669dd76e6b83c902d7c56e06a9c5e4ab4cbd4a14cbce88fb2ed55f7f08ed02fdb3639b534ef641e2053c36a082d22e03c91fdcf6adc1919e8bc29f46f9f188d745868ee839fdf34b25aaa58929c96d2e4c4ec23a2278ba57c2cf82f5d9fcf74793777c382eeb92da061820c9a277d0caa62fcb61b34a1a65e6f838ab049517a5d95cd3e6e6b93ce40d9f19d1df0140703814fe272b42f1bcf87ae7e41ba1f7a33a1eae84a0c4623ea3bbdde8e869e878cb1b0972d4b657c14eadd94f21c6dbc6ab95a660745a137969c7a8c07f7a9ab7af64b6ca3c063920ff8a75a587e22372024655ac3dadc0b2276287a30dac18d80ae49f589552fcfbda415c8c8af074a61a81a6b3799de0ef2a140c691faf2a52af04ddcdee87dff1371b2275ecba8c812ee278303cd917a6f5f4ca2c194810711f232bb84232e4401c2548497fc49efd9d32d6c822edbccd927b7301fc5d4f09bad33151aa9beb98489abf1441eb13fe59e5274ef38235d3f366e55da35b169d15f5ff38440ff5ffbe4935bfa3ee93f3224100842d7b52dd7d6584d89d875397dceee03d4452515e94b03a9035e6237b75afd25c4964533352394c8142bf9358a425078533f150a02af745c31253b7f02839a340a565e8d9e3f9403953ae687c41da7cc9692c6e0066e4e481b3d012670adf5fd069127622d15442102f44ba963f4316d674f379b2c36ed2d583ffe96ae804a777df0e3cad3af13678ff2aab1e25e8cd969cf2c68e4e370887da857d6562b76aa13e393eee0603cd497d6960de028d1d4fd98956e0b67163ba7d409279ccd9822a4eac655e78ddda924c9b55c03e19d7a2cd506c2876006927bd884bc1e636eb1ad64d02ef44b2f4877d25a2ee6314229b926577b61826f46c1482e8d52443685c2852bd4a20367e8786348357d7a8c0b9dc97d604167c972de92db41ec38ef30a470331cccfe9f555ff1c08bcebb944a33e7184cc0ce2b9801013f067bc68d7716c28650279a83a934e11bb7dfcac5a21438e45cee259987b23d09e49992512de67381303a8b462dd7a22b82ad79659670b9ec36a5d9d373fb6213f6af79ffec4054d58c52694f92a29f4a74859c42725f1578fcd727667ce08e574bd538aaf159e428aaff1ea04c1b34526cc863b77ad3bdd5cce70d154e0a3a39652bddeedb68f756a4321ace57fd61f24ff5a2583af2892298de57f31072a406669873ec85383f063b6c08a568dba57705355ab1d7ff4521c6140e30c83201d1b8389f2fb86b1d1bf2dd0a627b0c938f025fbb12a7577191340c8f52aebc0067b37f9d5f30cda160265a71864f3c6a2b95335c73dc19c8afbdd8a2fb50b05ce41b8ed074059256843f6f74673c8522fe9fdacff0aa1e4bc5f5c172b69c9836b3ff4c43aca0d6769a5e64650cf1fd142831a827708f406f72df8025681c37da1a36c42d397f3a85f530f54d9e5f9457f8acd76e4e4f0b741561b8769f6f389d4722348289d41109fc8ecd9a926b931e5444853e23393be7cfe8650b397fb35133d438afd1ae8f858f279db171a99f0e45e47cc173f22df540b993d9e6ede059b39db0feeb30ea1cfc92ed809e194c27ad165067c4652a04939df43c394d3c2eda1e5edf4af2395208e837235ad5ba5327741776004e6c4ea8b48dc62b0374368cdb0c183d5f0b81e1771a80d0f2fdc73058ffb0b23991a2e43faee0b67aa770710927b9b29ae6ea954571e8a824cb800d5ed548c40778c10cb065c270d623fb63b7c3b4b7047a720d88908d702e5ea17522e78b3c3a9f2525876d1265c8fe272c007a78a1ab6c8b2ad8eaae3fe3bc36487981684c7f1738aa0815f6b4eac489375c78aff82912bd5a2e81e460f3a3ab93363d11ea920f100e830d3c334f82d6eb6e7c264f180cbcc5df6ad6dd174d1edab72760b18179d99c137e50dba459630705f45d25f2f1718d55176ecd2d197d733e1f8f29243d698b2006db3c29e00222002425c45f03f429e01c240bc6bd3b224ef0f8936f7f50565f9281768c489f5317695b26be6d206d5850b4a83b1833b08d8e6e2419b770a2b7989771f5f42865bbde94700b60ca73a16dac5663845c589a865d8842c30404ac1654e7e63bbd39988f370856d57e3ce026fc6e8a75441c9c9730a05c1de5ffc4429e369a9c8c954ee99ba24bc2d53561659b360b54b6d76bf63a65c669a250825cdb0cf5799db057043ef4a8b668334aa394298b704cb2a70fadbbecc2b71524f07c22f6baebd054ed8c70e902bcaad4018c8b715f9963c7069521caacba5dfc1c8e97fc6e744dcb71d863a98f4d5eed79c9d9beff1b5ab7dbdd98e0c5f8d058ad2c09607bd4587e15ccb9cbaf2c31a0d71fb50dd14e3cfdf7c270a71e3ec686fe08d17010a1e163fb2614d027ddb470dee3975f4e5a620bbd83567c926408f601a3bfb1542edd22e7d483f80ca3fa95d928c080cebe401d7be2696feb45bd61b63e61982cfe6df44408eaeb707093e60b403188256370155025d14a3a812e3c450c0df4bc5d063df402cdb2634a76530a125fa97a35d04903b93f134f37905106e51268a61cd402a7aecf173bb69906d3240d938c51dfe7f44c3423e945a51a5b032990b8d85161f0d00794feb76d932c1e0b18e4f035006d11248332b0bfd73bfc5758bee543c97df1f11b5549ab2ab0a2273daf05dbb2242ab81d3bc07ea171a93bad009706148d5ef44ad16de87c9c1b6e3dbbd59bce466379c8a510210d765543e84afde048427b5c08bfd0b3991331b8c7029f4fc6be272f749b037e39fd11c280ec02b241f44a55c2ee7f6c03f9bbd2f4cbd98569b3f171c2f1ce4204c01a10bf669d7f12de6cf7abb5b21494345a06ac0c2298d46861dfd95757a47efa48f2f2e7b335d31ea02f6c96ecdcbf986465b6cc107e433ca4a109982bae1c91867a54c8de85c22f16db6df03bdea6663e3da39369dc7db5611668d532415ebaf62441dd0de48f5bc349713db92e82b39be82d8eb815bc13c19ca624125ca306d29a94ab9aeb9b64aff56f5eae746b924c5e916e9a11815bc76a1d3be9b84f81f20f40ada85a9e1993e091f58155f17687fd757d3554ca1004d278e635151c89dc5d6a0779e7ec3413afe209fe2be857af6bf283cc4b22be8b2744fd98feb5324807c69be176963cd0534f4dbd88c97b2ddcd3e39140d3ff9f78be84ba4b0776024164b91ec0b730e2423bb8a2eb3ec5c08ff9b973b5213368314f2a74af2fe6a05d0e4a5b49da0d231a959af87c859995af572b5c56ae4dd739d275b06979b776f6f11be4a498e34ea27d54641944cd85dbd6b5f448620ba1319cc73127f267e2a03bb97d6823ffe92ee8533151316053a068cfdc75b659a06ebc76ab7ddf282e6394fd03f69969c11972c6e956c94a7adc4f8203b5e89b81c0804d15be6567d2acabe1563dda871573e35234c306fb027b0e173c4d3f7a418e4197871b644fb4184436af7ee5b5a4277f53383b5f92e522d60646e490cb488162a67ba2626c881f530c4467ae8fe7c06320b574772d3891f99f8ff7321a1cd73968b67a702caaa973dab779193db0be27b0249faa76b9b4e31842850a8bd69a74345a92341b4250f63c05dca9c11208395095742221149f2ec386073589eb5f156d210a8162b6b2664ba29c64aba2b1fa1e0fdf6f10aea27e99470d424aee0e9a5f7b921e917b0506ef0fe40b65205122953fed45b5d0ab1547c0c3268da76039d851e522c19044df5a9dbc341fdc931153b15e27d415ccd14ec3abdac7b252c2d26033b31f8e2d31c2ea809d553b8197adc63965a5ddc41d499033a76faec40e800a67df772f0fcb2b5ece12e067cd222a65b50971812722f16d7d2b36a65ded647645f88ee6ea66e7c8917e388135b8bc8282766970225a43724a6e7f2099921da03b19281f739e6ae85854e94020c9d5552f84a0fea2fbf879a6de40f8ed5d7327f062a641551cbc620081514745914893126e5fb04ba5a9704959479ee1755a6af1facc9713f7bd0ace0fdfc7819cacc6fe205110c2cf33c619815482d79f03dea5a05a17d187d99c1493bfb75117e6a57f7908875df8c36eb47de64a372fb57db8dfa9a8493d296cb24a7651191d4fdf5f0d7703d4ea3bdf45700575d9dc98089c49590e9beea841c80657ec35489d00bdc4035d937ff293af738bd544b166ec96d101ced15e04e10dc5072a0ce32d998fa4abfe441db981dbe18f836120aa7c55a8e395aba2a68869e7b1c56e842cd941ce255419cb23173375289e03d0dbfe1ec17b61705ad19add9656194a4acefe9705be8316aa6aa6d195fc3b39e267e6f69d86a83046481ee7314bb826932edb5a1f55b9001a242aee536819fa53da852679f888b0db17c76ffd0cc9f49a8f490c821ea30ff1de21e830f68a640c607fba315d8cb2dceef69c0d2b5339941b800a6a3b4e644512a948cf761d09a026cc3bc186e5089226ce47d01040f3a01acfabd2e06769a89c2e876bc846fd2e3a974f7de3f286a6086141c3f0daa33c4eaba6301131bf5e817f2de92923dfdd4ddc10f4d74f4964093e5349f28f21130cc8d91063c05ca4972e3b18e11058e0c7af5024de2c2b8d8bed0e088a6e7b725b8053b422658cfacbda45ff02d311a2d90714d159ce1823b35c071c901dbe07efaab2bf8d2c8245150e1be7f131fbea4ed810c40c43c0718c9817d48fcd3d025e8485f9577962216ab1ee6683ff98ad0470da27b10a2cd70e84d71f3c9e06daa8148b5ada217a77d8c7e5c2cb866dea9c15cd49b33ed51423e8d96979bc0b500dfd5045b9668aeec91afc6977c6500cbc40d10078557143ecaa26828763eff09db8d8dbabf6da15aaba085279ea12cdc1fc0547a4832092e98618757a2f935549b2d2c581ca44c39946a74d04de690862bc0f4fbc49f074af843103fc0f736dd21e29b7c70a0292b569fdd1d5f20c1b89290486adee6c67ae7ee44dcdfad4cd45778efcd388c90d3a0223b54a355bc2281b0f643d44139e82ba587aeddd7969276f6282430c690f810829dc94010b79324a0bc8b7ee500078d16b4139b579ddb04240d5f7d2a120dc5f93c37acb69f7424d8a01c8fe11c113a11a418f351603b149f03d2d43f8b7e665d43c26cc41dcae32db3665fe84f637f49bfc2d90d4ddba49936c172dc9c971fb880e3ebcaae2364038586240a4c43bf539b915145dc047b8d4af4af1a23e87bacd0e5e3e283d5a5a85ebba9e72e36d71aaea3d88395c3949475f80b64d459deef16e0955f8fc114c5f34
1	1	\\x0580519af4db4d515d76d60766f78da3c3ddfccd3d38ed2e7cdfb8c3fac2d0f33ec2b4d64803b0c89b4d495bef30c35feeb45c9e2a38aab861239008f09401fe99cfaabe58ae7bdcbbb53261d993cdadfc4dd566e062677bf9c735202ace0380bf9deeabea02f887e4fe14aa626a8b8feaf88f310356ceb54ba55b7e71fae071be9f818fc5fb1d2f658ae09b43f34cabfa7e7799d8421136707f8c00fd6b55ffae5c29d6355ecd638eabd81f6ba49977a9d0438c77bf03c147bff97d8f9c269b6ed3de81339ac879841f98b0f04247da0903b93311644abc03cb84ce47f0f529ce98b72312964f5905d0d2627cc8bfbd66c6009f78c8656910fd46b32d71122dafd5de48f4b310ad8dbf40173b4fd78238069b85f61fe52525f01154136a83d534eee79e1d3c9ce09d81ea0142fe075559a49cf788759a7e04a3b2d20fe772216878386424d66265e2b339c969a9e5a51a46b947e2f1b0b79d71097e9660cdef9f28911df7e3040bedc94c1662d5e6d905e6831f3557b3b62cf96f08a64ae8a2e9ee3faf8beb4ccad7c973a2b3e502feddfe5a08a0522c3dd67138a6407afc91c9d0dc0ce41352cfe6a63c603154b5d6f47657b2b2c0ab65754b83c9742ebe17d7447ec9463f43a20c8c618dab3297ff1da683e0f064944a43c64410ddb2059f9370766a13092f60fd53956a7e6660c42a23f408d665a475633668417dacddd3803c42c8d1102980d36f66aff99c5400a44e7800af268cf39c0d86712e778a4fd63ce78cccd706629c6bbb3f74357b676b120dfcbfc3b5d1a8ac9f2f07a4d860c91f08b9b52a7a116fa7f3d7bc6bc24ae59102f1608e8afdb0c13736dc9bf515e1016ffa9a95e164dbe634df64a2ec3eb2f8f98c7b65377124be54cc36d5d871f987658173f162b7c6e10a4f76a3091be3a99f32791b5c7f5aa26e67baf09982802ee609e59dcc6dc6c3ee762c69b5ef3ad8a2f361bbf07bdff141af67614b910cf60b0f37e397c88fdab4b37cf25582db98af69327528b18678972c0fcfe1201f96b87a664631a0a7e9b7d5e1f1281399f1859cdcaa52db00322869edcef438
\.


--
-- Data for Name: questions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.questions (id, version, digest, slot, run, holder, expires, active, size, question, summary, content) FROM stdin;
01a2c5d64199a080f6d13649d1e377f9b2d487b04727	1	8eb2eb4edfe0db23e49a50312d7de44bfde0e81d2bc5260cbc2f3be73b2db75c	0	unanswered	\N	1798619082799	t	429	{"id":"01a2c5d64199a080f6d13649d1e377f9b2d487b04727","state":"pending","reason":null,"since":1798615482777,"expires":1798619082799,"digest":"8eb2eb4edfe0db23e49a50312d7de44bfde0e81d2bc5260cbc2f3be73b2db75c","spans_runs":true,"asker":{"receipt":"01a2c5d6417bdf40516f1604a74ee1badcf3497861f9","scope":{"run":"unanswered","request":"b0ff3b894b73761633af2c342bc5a91487ba19622b8263d3f831b8e9d5ac29b4"},"action":null,"parents":[],"session":"chat","user":"ada","since":1798615482798,"log":1,"request_id":150,"deadline":1798615482763,"decoded_size":97},"holder":null,"asked":["treasury"],"people":["treasury"],"others":[],"approvals":[],"claim":null,"notices":[]}	{"agent":"billing","fields":{"amount":1},"host":"shop.example.com","key":null,"method":"POST","path":"/refunds","port":80,"request":"b0ff3b894b73761633af2c342bc5a91487ba19622b8263d3f831b8e9d5ac29b4","rule":"refunds","run":"unanswered","session":"chat","stage":"request","summary":"POST shop.example.com/refunds (amount: 1) for ada","tool":null,"user":"ada"}	{"agent":"billing","body_base64":null,"headers":{"content-length":"13","content-type":"application/json","host":"shop.example.com"},"host":"shop.example.com","key":null,"method":"POST","path":"/refunds","port":80,"request":"b0ff3b894b73761633af2c342bc5a91487ba19622b8263d3f831b8e9d5ac29b4","rule":"refunds","run":"unanswered","session":"chat","stage":"request","tool":null,"user":"ada","args":null,"body":{"amount":1},"query":{}}
01a2c5d6437cf02fa48a9097f1b7e262d97b8f8882c6	5	387f0beff1f2e1f75e0c67734d237d44f5415a72ff20f8423c9e3c8d99c49485	\N	used	\N	1798619113000	f	423	{"id":"01a2c5d6437cf02fa48a9097f1b7e262d97b8f8882c6","state":"approved","reason":null,"since":1798615483260,"expires":1798619113000,"digest":"387f0beff1f2e1f75e0c67734d237d44f5415a72ff20f8423c9e3c8d99c49485","spans_runs":true,"asker":{"receipt":"01a2c5d6437009c15b84d2cd8892fd3e71d91276fdbe","scope":{"run":"used","request":"cbfa8043a006fc72e878c772ff6a364b5bb356157890d086b0af1be417b94123"},"action":null,"parents":[],"session":"chat","user":"ada","since":1798615483264,"log":1,"request_id":153,"deadline":1798615483256,"decoded_size":97},"holder":null,"asked":["treasury"],"people":[],"others":[],"approvals":[{"guardrail":"treasury","clearance":"a85fc1bdbeb6b38027e129bbd9576dd84117de26fd263f47f604a96eb611c8ed","given":1798615483350,"expires":1798619113000},{"guardrail":"treasury","clearance":"dfc4d9c81698b0d927a2d443447432a6528b61908a45d23a6f7ed758932a9f69","given":1798615483445,"expires":1798619113000}],"claim":null,"notices":[]}	\N	\N
01a2c5d641ecbddd601739bb9b9083c33210b690efdd	3	f19993b2c6deae75a9041292706fc091fb1ca8378e84bd2aa1e52f2f8c0b1498	0	half-approved	\N	1798619082866	t	432	{"id":"01a2c5d641ecbddd601739bb9b9083c33210b690efdd","state":"pending","reason":null,"since":1798615482860,"expires":1798619082866,"digest":"f19993b2c6deae75a9041292706fc091fb1ca8378e84bd2aa1e52f2f8c0b1498","spans_runs":true,"asker":{"receipt":"01a2c5d641e0bacc4c49cb2803291eff79be7de62d0f","scope":{"run":"half-approved","request":"820c8d9f0beb60bf31eb3cf94cd7c1117a7ac8007e32803ada4c937e58d0420e"},"action":null,"parents":[],"session":"chat","user":"ada","since":1798615482866,"log":1,"request_id":151,"deadline":1798615482856,"decoded_size":97},"holder":null,"asked":["treasury"],"people":["treasury"],"others":[],"approvals":[{"guardrail":"treasury","clearance":"e9a038c7738076579552f5070edf3026da42cec2d522811e546a8a61db0039f3","given":1798615482961,"expires":1798619112000}],"claim":null,"notices":[]}	{"agent":"billing","fields":{"amount":2},"host":"shop.example.com","key":null,"method":"POST","path":"/refunds","port":80,"request":"820c8d9f0beb60bf31eb3cf94cd7c1117a7ac8007e32803ada4c937e58d0420e","rule":"refunds","run":"half-approved","session":"chat","stage":"request","summary":"POST shop.example.com/refunds (amount: 2) for ada","tool":null,"user":"ada"}	{"agent":"billing","body_base64":null,"headers":{"content-length":"13","content-type":"application/json","host":"shop.example.com"},"host":"shop.example.com","key":null,"method":"POST","path":"/refunds","port":80,"request":"820c8d9f0beb60bf31eb3cf94cd7c1117a7ac8007e32803ada4c937e58d0420e","rule":"refunds","run":"half-approved","session":"chat","stage":"request","tool":null,"user":"ada","args":null,"body":{"amount":2},"query":{}}
01a2c5d64280540ab6911844f741febce965536d84b6	5	b1566d9a4911fa8a89be9fb785e469d56686af204760546c1254b2555307d1be	\N	approved	\N	1798619113000	f	427	{"id":"01a2c5d64280540ab6911844f741febce965536d84b6","state":"approved","reason":null,"since":1798615483009,"expires":1798619113000,"digest":"b1566d9a4911fa8a89be9fb785e469d56686af204760546c1254b2555307d1be","spans_runs":true,"asker":{"receipt":"01a2c5d642736a08abda3396e026a35c9300b087d827","scope":{"run":"approved","request":"022f5c9affbb0b4a4ba68a9ddf747508f36c3dd3f05282722a1060cd420b782c"},"action":null,"parents":[],"session":"chat","user":"ada","since":1798615483011,"log":1,"request_id":152,"deadline":1798615483004,"decoded_size":97},"holder":null,"asked":["treasury"],"people":[],"others":[],"approvals":[{"guardrail":"treasury","clearance":"a353fe3f664b02c7110f776af8dffe9d78cb5dc5278f5bca75561a841a7f4cd9","given":1798615483125,"expires":1798619113000},{"guardrail":"treasury","clearance":"338d898dc4eb9bae8405c33aa7a1e96ef7567ba8974daa7ef442aa4992534342","given":1798615483218,"expires":1798619113000}],"claim":null,"notices":[]}	\N	\N
01a2c5d6466683a9033f287d8ee28d6b0a4a86379efe	2	149eefafc9b669f1435438e04a4a625785a88c5286d23bfe94f39792f64d9d1c	\N	refused	\N	1798615484128	f	426	{"id":"01a2c5d6466683a9033f287d8ee28d6b0a4a86379efe","state":"denied","reason":"No such order.","since":1798615484006,"expires":1798615484128,"digest":"149eefafc9b669f1435438e04a4a625785a88c5286d23bfe94f39792f64d9d1c","spans_runs":true,"asker":{"receipt":"01a2c5d6465643f0a828f6fc7102d0abbc86dd3bf94b","scope":{"run":"refused","request":"82c51ee71acef0db3c51907e2233a72d37687ff26c608109674271936a43c200"},"action":null,"parents":[],"session":"chat","user":"ada","since":1798615484008,"log":1,"request_id":156,"deadline":1798615484004,"decoded_size":97},"holder":null,"asked":["treasury"],"people":[],"others":[],"approvals":[],"claim":null,"notices":[]}	\N	\N
01a2c5d644c0f535c625a2cae47bcffd9e03586364a6	6	c4c91bf25385b6c8c433f7307e61ff2f483752fc9a1ed64e45e84a809ee4e0f3	\N	revoked	\N	1798619113000	f	426	{"id":"01a2c5d644c0f535c625a2cae47bcffd9e03586364a6","state":"denied","reason":null,"since":1798615483584,"expires":1798619113000,"digest":"c4c91bf25385b6c8c433f7307e61ff2f483752fc9a1ed64e45e84a809ee4e0f3","spans_runs":true,"asker":{"receipt":"01a2c5d644b435b7224dca85989e6d032dbcd00e6862","scope":{"run":"revoked","request":"6070e4d2f22847e668cdd250edd55e55fa8f9d855e1ea1956910500eff2ef9b9"},"action":null,"parents":[],"session":"chat","user":"ada","since":1798615483586,"log":1,"request_id":155,"deadline":1798615483579,"decoded_size":97},"holder":null,"asked":["treasury"],"people":[],"others":[],"approvals":[{"guardrail":"treasury","clearance":"8262fe6f3694057397f5ea8d4861a791e8f39a793a095866990bc28a8a3e8f17","given":1798615483656,"expires":1798619113000},{"guardrail":"treasury","clearance":"c1ddbadffdf9d79ab7f404b2e645444f66ef73f79888c4ce51d5ac9f1b58f52c","given":1798615483756,"expires":1798619113000}],"claim":null,"notices":[]}	\N	\N
\.


--
-- Data for Name: record_groups; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.record_groups (log, first_seq, records, checkpoint) FROM stdin;
1	373	{"seq":373,"time":"2026-12-30T07:24:44.540533Z","event":"halt","agent":"faq","why":"A drill.","prev":"3a63497a"}\n	holdshort/c0f26f401f8b4fc5\n374\n5CLeXL/X9iEh2inxEWl00kkdAMjBHH5T+8gE2tDIf+s=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAEYJhCk1yJ466CISqR/gWTJEcJlPSL+kMY/D1Bi2RAecURyV/ysPUuHpjgA9gBawIFXb+2lvIjgLs2Kr4ujG8AU=\n
1	280	{"seq":280,"time":"2026-12-30T07:24:40.677516Z","event":"outcome","receipt":"01a2c5d6396096fe3efaa1e3cdcb543f73d8c3c5a966","run":"cleared","request":"80f79b752a64227d0e555e1dbb7973ca46e162775e3bcf81ed2189e1d46e40d8","content":"aa80fd6295d6c6c4a3fbd09c2e8b8e9e320f636545bfc6c1422f6d033ad2904a","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":2814,"prev":"7f6bf5de"}\n	holdshort/c0f26f401f8b4fc5\n281\nRRxJvnIR/X15REf/vYwNu9t98Ygo+vdNYDzP61pvhRA=\n\n— holdshort/c0f26f401f8b4fc5 mqjgABWzuwMQB1ppD+GCQ49QPJeBwZxPhbuzs7rVIWOZ9e4+rrE8P2zsiogVsfXVR1CXp5MsEmLjOP0gbd4qCFWDYwc=\n
1	281	{"seq":281,"time":"2026-12-30T07:24:41.074438Z","event":"clearance","id":"b0cf565a90da3250dec7f2cfc2088743378c93f18d1665980bf98a91ca2dda1d","guardrail":"input","verdict":"start","run":"spent","agent":"billing","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MSwiZXhwIjo0OTUyMjE1NDgxLCJqdGkiOiJkMjNiY2IyZjE4Yzc4NjU5MWUyNzA0YjAiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJzcGVudCIsImFnZW50IjoiYmlsbGluZyJ9.RNCh_R1LFV-q1vnyGclfr7MRse0zmOZqT_MoIx2h3PyrIEtsHiR2K2HdGQB8eiv6FN3oXp0lJVH47YK8jz1qCQ","prev":"7e499137"}\n	holdshort/c0f26f401f8b4fc5\n282\nxfMB+UG7p8RFSDnSZNQ68ScKTapGFhVi9kBmSYZeauo=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAIQ2cnV2sTxhQ57a/DrB+POxyOmlqwKYPopI/ALVjsrcZ2KerQ7HRTve7jHfTP3uSW4QcQxXNanGVfU/jzjZWgM=\n
1	282	{"seq":282,"time":"2026-12-30T07:24:41.100248Z","event":"drop","receipt":"01a2c5d63b0152251e822372f8c7b2666c25a294e27a","run":"spent","request":"63dfacc5ef7b52d2c10dc785343b3af8373483b156fdab0d3e0589658c2918b4","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"stage":"request","code":"clearance_timeout","prev":"a6efdba1"}\n	holdshort/c0f26f401f8b4fc5\n283\nc8N2hO9vMQokKcCt7rkWwZ2wUnZpwyfwAZZ/0UixY10=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAFCzKwWO9mjNhwVtMTGhZbmtMkokt1ypjzPOjM3JP4Vs0H1d5b0kOaAtBc4nA/DNPCN0KHh99LaKocvXepwYVQ4=\n
1	283	{"seq":283,"time":"2026-12-30T07:24:41.210178Z","event":"clearance","id":"3c2f4d6d945f05193961fa77aec7bb13c2cb4b316d38b26b0070adb772baee21","guardrail":"input","verdict":"allow","run":"spent","request":"63dfacc5ef7b52d2c10dc785343b3af8373483b156fdab0d3e0589658c2918b4","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MSwiZXhwIjo0OTUyMjE1NDgxLCJqdGkiOiJlMGM4MDRkMTZjNjc0OGVhNzhiNGVkMWYiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJzcGVudCIsInJlcXVlc3QiOiI2M2RmYWNjNWVmN2I1MmQyYzEwZGM3ODUzNDNiM2FmODM3MzQ4M2IxNTZmZGFiMGQzZTA1ODk2NThjMjkxOGI0In0.bmWDv3lU6CBfos3iZuVHhuazL-8wapvdWzni_5w5Y41QovyUDCW4DDAR9bdh-cNvh1HLfpKsDTB4D1gi8HBxBA","prev":"de844931"}\n	holdshort/c0f26f401f8b4fc5\n284\nvVvqwQ7vXA5D+0KmEaFwYksqf7j8zq51k6xXGBqqWTw=\n\n— holdshort/c0f26f401f8b4fc5 mqjgACcowEJGVVrptrLPXUtmaguSGURZCRNHXQzvZqrXFGsNuUpKyHdD30iMnor6lxqoXYoh7eREyzTIlySxR10QXQo=\n
1	284	{"seq":284,"time":"2026-12-30T07:24:41.226668Z","event":"clearance","id":"1b0622536c0ef269306b84d314fbf8050b6b36d30e0dd6a6873fc8563f583868","guardrail":"input","verdict":"start","run":"unspent","agent":"billing","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MSwiZXhwIjo0OTUyMjE1NDgxLCJqdGkiOiI3YmEyNjdmMGJlNThjMWE2NTA4ZDM1MDUiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJ1bnNwZW50IiwiYWdlbnQiOiJiaWxsaW5nIn0.gtqFGDQZyHxzn8_bOySYX45pV9_ac-XkjFp-ahRqNKtxiK0BcS1cMdTshRUMVP6aagNPhiuThwaF_OEwEO9NBA","prev":"a754320f"}\n	holdshort/c0f26f401f8b4fc5\n285\nTQlJDmJ5JB4qNnoRDFYD/1lx4/Wwr2X6l6UgBqkQoIg=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAOPdEF2+ifrbhVrqOtm0WaKOTQH8BePX0PvIfyBxEs+3LIPBIlVABjSXvEL6pyWrXYqWUC7kPPlad2viJcnSJgc=\n
1	285	{"seq":285,"time":"2026-12-30T07:24:41.247078Z","event":"drop","receipt":"01a2c5d63b95f736023477028afa9a44c0d632e95425","run":"unspent","request":"b29ae96a37cab4e7d9067637ab53fe53bc1a2b86cd5f89c53cf5e6aa0f1a6a3e","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"stage":"request","code":"clearance_timeout","prev":"b53cc466"}\n	holdshort/c0f26f401f8b4fc5\n286\ncBaIqO+Xac24H3jZ4yHnCoLa2TNPZffCuWENWmW6QSY=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAHOLnft3zkNYpCGoQnLvrSx9D1/R1r3eVFZLBz5j7/HPlTdKjWeItlt7xnGlij4k190b/zOQbRxpYU9CdlvCbA0=\n
1	286	{"seq":286,"time":"2026-12-30T07:24:41.364316Z","event":"clearance","id":"33c36b26a1316f237627d761a580f573fd7c478614213f77ee1f042a5558c7af","guardrail":"input","verdict":"allow","run":"unspent","request":"b29ae96a37cab4e7d9067637ab53fe53bc1a2b86cd5f89c53cf5e6aa0f1a6a3e","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MSwiZXhwIjo0OTUyMjE1NDgxLCJqdGkiOiIxZWFjNjQ0OGYyNmE1NjZhOTMyOTY1MzAiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJ1bnNwZW50IiwicmVxdWVzdCI6ImIyOWFlOTZhMzdjYWI0ZTdkOTA2NzYzN2FiNTNmZTUzYmMxYTJiODZjZDVmODljNTNjZjVlNmFhMGYxYTZhM2UifQ.TWMnZTpGjCdXAgJVca9rpWbzOE0ezN6BpJxHvVbVjHlIDL4BHvxrgt1BP9I5kT0xwqtg0zgUmdeaULJffg-sDA","prev":"574dfa85"}\n	holdshort/c0f26f401f8b4fc5\n287\nEsO/SlqCMXoaxlz9nO3W3dy5byTUEyT4lmrKlyXizdQ=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAOdKQuVo9cINvmUHydgW9EV9zXYRYjcuLHviT/6JvhpKKIrNftfxSrtqsoP+ufKIRUzImHSGbuIPbiKGbTep8Qs=\n
1	287	{"seq":287,"time":"2026-12-30T07:24:41.382610Z","event":"release","receipt":"01a2c5d63c1d7a74ff6d5d2abef8e53415f1753b7648","run":"spent","request":"63dfacc5ef7b52d2c10dc785343b3af8373483b156fdab0d3e0589658c2918b4","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["3c2f4d6d945f05193961fa77aec7bb13c2cb4b316d38b26b0070adb772baee21"],"held_us":0,"prev":"9062eafa"}\n	holdshort/c0f26f401f8b4fc5\n288\nuktsGMPyKLGAAbQaqFvgD9m7fJ36BaT0/UM9wkLHI44=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAAm8H+6sSgBnACbdyKBmGD1Ka0mRAtDN5Yk/CxhxViMeif5kWTcQENmAOQ6VyFQ68ck2lWcDwW1DxAG/q6uG8wQ=\n
1	324	{"seq":324,"time":"2026-12-30T07:24:42.828838Z","event":"clearance","id":"8c753f45eca787fc561a3575e2f0439ca92c35a5a59c4edb9c99abde745b7a7c","guardrail":"input","verdict":"start","run":"half-approved","session":"chat","agent":"billing","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MiwiZXhwIjo0OTUyMjE1NDgyLCJqdGkiOiI3MjM5NGFmN2Q1MDA3YWU3NzE2OGNkOGYiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJoYWxmLWFwcHJvdmVkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.YzRy4Pe6iS8tDiz9KuZAS-CeAgRdCaJwQvNTMNNMvj0Lus2uqVnQZknj37-CWXaGH0qNXbKhftJVwXpKTe9dCA","prev":"89257648"}\n	holdshort/c0f26f401f8b4fc5\n325\nKiljYx0EdGjP/Wbk3mKgA2dbBeBYkXpsuS8qyQ43E9I=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAExxwMzk31u0rpMhVa0fM8Ufv9L3wQRAatLc1HaIarOFezxwl4HE9Uu+p3LiY7afjZDpdUrAaoA89NOGrL38jw0=\n
1	288	{"seq":288,"time":"2026-12-30T07:24:41.386156Z","event":"outcome","receipt":"01a2c5d63c1d7a74ff6d5d2abef8e53415f1753b7648","run":"spent","request":"63dfacc5ef7b52d2c10dc785343b3af8373483b156fdab0d3e0589658c2918b4","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":3793,"prev":"1d5931a4"}\n{"seq":289,"time":"2026-12-30T07:24:41.399361Z","event":"release","receipt":"01a2c5d63c2ce11282e15671361f3d023135aa5d2c30","run":"keyed","key":"lost","request":"c8163c5222b2b93fbbe368fe68ed1a2ca6c14e0550ff115517f25a54c9a46024","content":"b21f3beae494538d4928d163f9d96a3231a08fe31763cfd2e36a7761c5df1dad","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/lost","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["60f0fd52d42abe45ba86ef1a72e062ca15ad44cdeaa7b4d22fac6a82830167d1"],"held_us":0,"prev":"eeefa2ef"}\n	holdshort/c0f26f401f8b4fc5\n290\nN4U5HFbh14X5OUsVe69ryYiibFJVPauwPjgl3QwVmrM=\n\n— holdshort/c0f26f401f8b4fc5 mqjgALOzyfY/M9hfqL/XHyzfdXJ1xPzBVTPkdzVX2BTAHj+m5o8gt/B+HrnPYMTXn9bsZN8U/PBxwS81eUSS4PRfhAQ=\n
1	290	{"seq":290,"time":"2026-12-30T07:24:41.403971Z","event":"outcome","receipt":"01a2c5d63c2ce11282e15671361f3d023135aa5d2c30","run":"keyed","key":"lost","request":"c8163c5222b2b93fbbe368fe68ed1a2ca6c14e0550ff115517f25a54c9a46024","content":"b21f3beae494538d4928d163f9d96a3231a08fe31763cfd2e36a7761c5df1dad","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/lost","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"outcome":"unknown","code":"upstream_failed","upstream_us":4828,"prev":"cabf2cef"}\n{"seq":291,"time":"2026-12-30T07:24:41.412850Z","event":"release","receipt":"01a2c5d63c3d2ec69846b5351aab5d5bbc9615706fd7","run":"keyed","key":"answered","request":"cdd1beaa2b3a4fa9cf65166cd2932592d364837d8fd84d235d0983683f983067","content":"aa80fd6295d6c6c4a3fbd09c2e8b8e9e320f636545bfc6c1422f6d033ad2904a","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["60f0fd52d42abe45ba86ef1a72e062ca15ad44cdeaa7b4d22fac6a82830167d1"],"held_us":0,"prev":"e3f95581"}\n	holdshort/c0f26f401f8b4fc5\n292\njFcEn9SrTypz96LW31ejlSgY8J9GSIXNBOuEu8T64RE=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAAoBK1W5OyNOnKhf2pQNEbhAsSiRxJPIPRCmBNpNyOgcatptwTnvkJLISDmv6tcp1Cdj7QrmaraVd7WhBNG5LA0=\n
1	292	{"seq":292,"time":"2026-12-30T07:24:41.432220Z","event":"outcome","receipt":"01a2c5d63c3d2ec69846b5351aab5d5bbc9615706fd7","run":"keyed","key":"answered","request":"cdd1beaa2b3a4fa9cf65166cd2932592d364837d8fd84d235d0983683f983067","content":"aa80fd6295d6c6c4a3fbd09c2e8b8e9e320f636545bfc6c1422f6d033ad2904a","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":19560,"prev":"d4306e29"}\n	holdshort/c0f26f401f8b4fc5\n293\n+dqcW6GMZbEgUs9MjSq/vtG1Mpsb6e8XW7rV9esF3EI=\n\n— holdshort/c0f26f401f8b4fc5 mqjgACyoC4LYepiC+Vk+xCXhBZ4It+cwqNkrW45kzg/gHRBWsHdFRtmJcGdeInhMFPKv5coDyY1CvrM5sDcTEDCrtwI=\n
1	293	{"seq":293,"time":"2026-12-30T07:24:41.441658Z","event":"release","receipt":"01a2c5d63c5e29f700a5b8d74f44454b88c7d0bcee96","run":"child","request":"e099f9efaa557b8fa18941d6dae4637afbdd7a1ce1c605fae399b4af4a9ac69d","content":"aa80fd6295d6c6c4a3fbd09c2e8b8e9e320f636545bfc6c1422f6d033ad2904a","session":"talk","agent":"refunds","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["a104aedc4c7a959a9fd24431706a832c334467e73f8055dd375d251ea7d29ff2","e5d1d919f26735738af1df4470b7b3b6ffe5c6f826a4484ec34a1ea90cfa92b4"],"held_us":0,"prev":"964e0217"}\n	holdshort/c0f26f401f8b4fc5\n294\nQtPYs1Xu7YwaPX6eL9NTB54h+SdCIacReAmkDoek1fY=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAKy3zvBFCY50LRXmqXYufA7+ug9nvomSWb4a61dzgRVLgS8TIsitY9RWtqVKlS3Heoi4r9DLO5Yma96I0o+eKAk=\n
1	294	{"seq":294,"time":"2026-12-30T07:24:41.446086Z","event":"outcome","receipt":"01a2c5d63c5e29f700a5b8d74f44454b88c7d0bcee96","run":"child","request":"e099f9efaa557b8fa18941d6dae4637afbdd7a1ce1c605fae399b4af4a9ac69d","content":"aa80fd6295d6c6c4a3fbd09c2e8b8e9e320f636545bfc6c1422f6d033ad2904a","session":"talk","agent":"refunds","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":4665,"prev":"55d5298d"}\n	holdshort/c0f26f401f8b4fc5\n295\nNNZRySNlErXGdHlpDmDZsT1cKMULfb6ZAar+B795hmY=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAJ18JbdVSQ+rxF6mDDoK1oQiKbk0J9IZVdO/9IxAEimOm9cVZIOlyCnXSk0lyclUgV4AL++ZMr33EiNbIAEisgQ=\n
1	295	{"seq":295,"time":"2026-12-30T07:24:41.651271Z","event":"release","receipt":"01a2c5d63d182ea5eb756580a454d4d0ae0a2f0c8deb","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["e5d1d919f26735738af1df4470b7b3b6ffe5c6f826a4484ec34a1ea90cfa92b4"],"held_us":0,"prev":"41c60845"}\n{"seq":296,"time":"2026-12-30T07:24:41.651283Z","event":"release","receipt":"01a2c5d63d1ab66d1a0a13dc04c0bd0bb1f4443f675b","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["e5d1d919f26735738af1df4470b7b3b6ffe5c6f826a4484ec34a1ea90cfa92b4"],"held_us":0,"prev":"c836cf62"}\n{"seq":297,"time":"2026-12-30T07:24:41.651286Z","event":"release","receipt":"01a2c5d63d1b56f5935db35fcce09154a448a01710d7","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["e5d1d919f26735738af1df4470b7b3b6ffe5c6f826a4484ec34a1ea90cfa92b4"],"held_us":0,"prev":"4f4f5bf1"}\n{"seq":298,"time":"2026-12-30T07:24:41.651288Z","event":"release","receipt":"01a2c5d63d1b6c1c0d2536643ebac980fcee195b2bc0","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["e5d1d919f26735738af1df4470b7b3b6ffe5c6f826a4484ec34a1ea90cfa92b4"],"held_us":0,"prev":"3a909e7e"}\n{"seq":299,"time":"2026-12-30T07:24:41.651292Z","event":"release","receipt":"01a2c5d63d1cdcf65b276f0f63b45805181d6a29e03a","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["e5d1d919f26735738af1df4470b7b3b6ffe5c6f826a4484ec34a1ea90cfa92b4"],"held_us":0,"prev":"e41eaa1b"}\n{"seq":300,"time":"2026-12-30T07:24:41.651296Z","event":"release","receipt":"01a2c5d63d20a4c28c1ced537332a1a76b08367dd9df","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["e5d1d919f26735738af1df4470b7b3b6ffe5c6f826a4484ec34a1ea90cfa92b4"],"held_us":0,"prev":"c4b459fc"}\n{"seq":301,"time":"2026-12-30T07:24:41.651297Z","event":"release","receipt":"01a2c5d63d239cf498e25e4746a385e73acfe77cd2dc","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["e5d1d919f26735738af1df4470b7b3b6ffe5c6f826a4484ec34a1ea90cfa92b4"],"held_us":0,"prev":"136a0fbe"}\n{"seq":302,"time":"2026-12-30T07:24:41.651299Z","event":"release","receipt":"01a2c5d63d27182ff319d0105cf91ece100bc4a3434e","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["e5d1d919f26735738af1df4470b7b3b6ffe5c6f826a4484ec34a1ea90cfa92b4"],"held_us":0,"prev":"415f9f06"}\n{"seq":303,"time":"2026-12-30T07:24:41.651302Z","event":"release","receipt":"01a2c5d63d28c6fd974e8cdb1571037f187d94151f60","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["e5d1d919f26735738af1df4470b7b3b6ffe5c6f826a4484ec34a1ea90cfa92b4"],"held_us":0,"prev":"bbe03a88"}\n{"seq":304,"time":"2026-12-30T07:24:41.651316Z","event":"release","receipt":"01a2c5d63d2939ceff8fa3ce4de7b4f0abb49884cf00","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["e5d1d919f26735738af1df4470b7b3b6ffe5c6f826a4484ec34a1ea90cfa92b4"],"held_us":0,"prev":"4b9aa8c7"}\n{"seq":305,"time":"2026-12-30T07:24:41.651321Z","event":"release","receipt":"01a2c5d63d2af1cdefae9989643296458f09a482dbec","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["e5d1d919f26735738af1df4470b7b3b6ffe5c6f826a4484ec34a1ea90cfa92b4"],"held_us":0,"prev":"1dbccfa9"}\n	holdshort/c0f26f401f8b4fc5\n306\n5LTElFtQFkRjLAetZzBCpAK2nrqiv8Xhjuz3Y6SN2PU=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAEnkFr6J1PsYj1Yy3oUOfrGxkcClC6T3iw6CWZZCBCJ6tLAP2fCgZB0Rr8sUfbBjqjktpGgpdEq6hHH/fTm9eQc=\n
1	325	{"seq":325,"time":"2026-12-30T07:24:42.856388Z","event":"drop","receipt":"01a2c5d641e0bacc4c49cb2803291eff79be7de62d0f","run":"half-approved","request":"820c8d9f0beb60bf31eb3cf94cd7c1117a7ac8007e32803ada4c937e58d0420e","content":"f2f795f04ce6d9c1bef92c6725bbeca7c62467bce79cbe12a525e1bcb372c15d","session":"chat","agent":"billing","user":"ada","method":"POST","host":"shop.example.com","port":80,"path":"/refunds","rule":"refunds","fields":{"amount":2},"policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","stage":"request","code":"approval_pending","prev":"b3008bbb"}\n	holdshort/c0f26f401f8b4fc5\n326\nOHnK0YodyF95Zjs7lmd6ae0r4Xt93hLLEvGZPqVQbmY=\n\n— holdshort/c0f26f401f8b4fc5 mqjgADUYWk3EMRBuBQHh4q0zM79wxig4jf8Dm4YJAfgDD5Po0ihSi14kB0UgSrI26yX/5sP+XEYS4I9cSAsau8qQJwk=\n
1	306	{"seq":306,"time":"2026-12-30T07:24:42.640750Z","event":"outcome","receipt":"01a2c5d63d2af1cdefae9989643296458f09a482dbec","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":990448,"prev":"b2c341e3"}\n{"seq":307,"time":"2026-12-30T07:24:42.641133Z","event":"outcome","receipt":"01a2c5d63d20a4c28c1ced537332a1a76b08367dd9df","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":990845,"prev":"5fc620a5"}\n{"seq":308,"time":"2026-12-30T07:24:42.641970Z","event":"outcome","receipt":"01a2c5d63d239cf498e25e4746a385e73acfe77cd2dc","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":991681,"prev":"868173bf"}\n{"seq":309,"time":"2026-12-30T07:24:42.642303Z","event":"outcome","receipt":"01a2c5d63d1ab66d1a0a13dc04c0bd0bb1f4443f675b","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":992018,"prev":"d83c8aa3"}\n{"seq":310,"time":"2026-12-30T07:24:42.652298Z","event":"release","receipt":"01a2c5d63d2f7dc2caeebbcbf2ab06145357ea39f5cc","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["e5d1d919f26735738af1df4470b7b3b6ffe5c6f826a4484ec34a1ea90cfa92b4"],"held_us":0,"prev":"f9c71182"}\n	holdshort/c0f26f401f8b4fc5\n311\n8AmV6reB/Y2JKTxUa2ms6NX+fuL94FQ/bThONjltVAs=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAGBgDiOlJ0hNreUT4pwZ4ay0zfHja6Ed5VW/zjHHDcxrR6pGQJhoMsemP5htqrrGZkQ39ZyLDqfhNdn9kIHQSws=\n
1	311	{"seq":311,"time":"2026-12-30T07:24:42.654937Z","event":"outcome","receipt":"01a2c5d63d1cdcf65b276f0f63b45805181d6a29e03a","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":1004644,"prev":"719a65a1"}\n{"seq":312,"time":"2026-12-30T07:24:42.655284Z","event":"outcome","receipt":"01a2c5d63d1b6c1c0d2536643ebac980fcee195b2bc0","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":1004999,"prev":"576c7cce"}\n{"seq":313,"time":"2026-12-30T07:24:42.655683Z","event":"outcome","receipt":"01a2c5d63d28c6fd974e8cdb1571037f187d94151f60","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":1005398,"prev":"f95062b1"}\n{"seq":314,"time":"2026-12-30T07:24:42.655987Z","event":"outcome","receipt":"01a2c5d63d1b56f5935db35fcce09154a448a01710d7","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":1005703,"prev":"67fdfc37"}\n{"seq":315,"time":"2026-12-30T07:24:42.656291Z","event":"outcome","receipt":"01a2c5d63d27182ff319d0105cf91ece100bc4a3434e","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":1006007,"prev":"59268589"}\n{"seq":316,"time":"2026-12-30T07:24:42.656635Z","event":"outcome","receipt":"01a2c5d63d2939ceff8fa3ce4de7b4f0abb49884cf00","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":1006351,"prev":"93913d78"}\n{"seq":317,"time":"2026-12-30T07:24:42.656949Z","event":"outcome","receipt":"01a2c5d63d182ea5eb756580a454d4d0ae0a2f0c8deb","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":1006666,"prev":"902e363a"}\n	holdshort/c0f26f401f8b4fc5\n318\n+7p3199d5fxCbz9Ur0WGNQbcQy/McXQkE1aQwtp/OGs=\n\n— holdshort/c0f26f401f8b4fc5 mqjgACsMeAnWit1jkFCS/SkXlPxjYYpzA0Mr2l0zsivN02TF/mymzDNwqDOunFPrsHVI1f8k8u4wgige7TvcnkqCaAs=\n
1	318	{"seq":318,"time":"2026-12-30T07:24:42.664957Z","event":"outcome","receipt":"01a2c5d63d2f7dc2caeebbcbf2ab06145357ea39f5cc","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":12948,"prev":"720b2883"}\n{"seq":319,"time":"2026-12-30T07:24:42.675455Z","event":"clearance","id":"54f95cd30a8d22991af603b5372c3c4a1b4dd8ac9da5b18c753e6ff3da293cac","guardrail":"input","verdict":"start","run":"next","session":"chat","agent":"billing","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MiwiZXhwIjo0OTUyMjE1NDgyLCJqdGkiOiI2YTcyZmZhYTUwMjRhYjhkZGE5NzAwNDEiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJuZXh0IiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.27lwQxLXMEKu47-wfWWl_6PKV65NK6OlcqlfCPNQhnJxDIosu-kY0eN6OGy43NVbKO0WXGG4oUhNqiLx_vAYDA","prev":"dc2cff18"}\n	holdshort/c0f26f401f8b4fc5\n320\n2GGTGFZORefeaqbhbW7T0aavC2taAgi4Yi3rSEYu3SY=\n\n— holdshort/c0f26f401f8b4fc5 mqjgADJNSGv+4fNoTgrMyU3zgk4qlSMwtDXuY+LT7I1WYeaSiZQ91wMCtXzRWAf5qVJGPcrciFRQeI8Yy7T4MuPZ5AY=\n
1	320	{"seq":320,"time":"2026-12-30T07:24:42.703789Z","event":"clearance","id":"3aae4b26503db3f3500352c9973355b5aeb21fea0ed7f0661c55453bb0fe31aa","guardrail":"input","verdict":"start","run":"later","session":"chat","agent":"billing","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MiwiZXhwIjo0OTUyMjE1NDgyLCJqdGkiOiJiMDNjMmFlNmI4MDdkYWE0NjY5NjY2MTgiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJsYXRlciIsImFnZW50IjoiYmlsbGluZyIsInNlc3Npb24iOiJjaGF0IiwidXNlciI6ImFkYSJ9.XgyvCj1o_nNNUs2O2exsxXE_AXc6olmSPeDAVDdRQ-Jx_kquN4S3tCqHoWoGOxMPs-Vg00riFeIeXEh6QhOxCg","prev":"c81cafdc"}\n	holdshort/c0f26f401f8b4fc5\n321\npvWdeVj/JMbfLst4aZx7tQsy2iDKmu95h6oSsyZ/p8A=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAORGBwniGWVxnHjtBucAWq6migjTIk38PDXui4VtyYDF3oLjM7K2bhVFf61cnBKNzEB6UYp7H+b0MgE/Ojk7HwA=\n
1	321	{"seq":321,"time":"2026-12-30T07:24:42.728714Z","event":"clearance","id":"7ccb8f25e7a9e3c37fec24657e3e45d3709e1621c9841a7e2ebef23d39f2b523","guardrail":"input","verdict":"start","run":"unanswered","session":"chat","agent":"billing","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MiwiZXhwIjo0OTUyMjE1NDgyLCJqdGkiOiI2MTY0YTdlN2QxNWRiMjU3Y2NlOWI0ZGIiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJ1bmFuc3dlcmVkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.3tIdXkBgMduRj9QtNVjhCYmrJKwT3JUctfnQPFfZZHZrbnda1lL5l65gwYLVSOJFrxaoNcTarnlcHk6HAh54Ag","prev":"2cdf297f"}\n	holdshort/c0f26f401f8b4fc5\n322\nmgWVUfzKWRVf0yY7ISUH9TXNxa0DERih03jr4pJBHdc=\n\n— holdshort/c0f26f401f8b4fc5 mqjgALfbB6/trqaQ4D5LRfetcqPw2LYstFrO5NM7LELapXC48r7+MEdOiq/b+lBg+FvpYHVrss/TDv+pFzEogXcE2Ak=\n
1	322	{"seq":322,"time":"2026-12-30T07:24:42.759887Z","event":"drop","receipt":"01a2c5d6417bdf40516f1604a74ee1badcf3497861f9","run":"unanswered","request":"b0ff3b894b73761633af2c342bc5a91487ba19622b8263d3f831b8e9d5ac29b4","content":"b4f778a2cf93e2bd6458741d13bc02a8892d8d1f964d6df7054cb324b168d196","session":"chat","agent":"billing","user":"ada","method":"POST","host":"shop.example.com","port":80,"path":"/refunds","rule":"refunds","fields":{"amount":1},"policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","stage":"request","code":"approval_pending","prev":"69af2366"}\n	holdshort/c0f26f401f8b4fc5\n323\nu81Ax9GNtzYqmD58l+nv4TdynHHw/7V/FZqfPFnqv0E=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAIucQLhbvVia21kD1Hjv40j3W4uYraxzF5UJtbsyNLSvVUc+zaeugdYvhmtcnQa/Py5vbcoHZO/Ix8MotSsTGgM=\n
1	323	{"seq":323,"time":"2026-12-30T07:24:42.811351Z","event":"clearance","id":"2a1df28fd758f1b1bd7c5ba1f7d5a61124920314d7c40bda524c78a6ba6aa98d","guardrail":"input","verdict":"end","run":"unanswered","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MiwiZXhwIjo0OTUyMjE1NDgyLCJqdGkiOiJkYjcyOGEwNGY0YjgyMDhhYzQxMGY5NDEiLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoidW5hbnN3ZXJlZCJ9.c-vOkEQFogcrSudVfr9weHqiufAIa2oeB8BKQH2-qUICZZP1QCpze7W9cJQScT-hVdswfW4EKyrMkQnhmNMJBA","prev":"a848d055"}\n	holdshort/c0f26f401f8b4fc5\n324\n9ugVX1Zoy1kcm7yXTb/O1Xgr3DO3ruw+5A+xhk13S3c=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAAO+IgX3+wv4RWRA9grbNsenR6UJRE5tDeRlN3LmowO4MB/5gznFMkYtKsa2Pd36PIBBBifEeXuKW9HxFwenIQQ=\n
1	326	{"seq":326,"time":"2026-12-30T07:24:42.949333Z","event":"clearance","id":"e9a038c7738076579552f5070edf3026da42cec2d522811e546a8a61db0039f3","guardrail":"treasury","verdict":"allow","request":"f19993b2c6deae75a9041292706fc091fb1ca8378e84bd2aa1e52f2f8c0b1498","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MiwiZXhwIjoxNzk4NjE5MDgyLCJqdGkiOiI0OTYxMTNkOGNiYWIzODU3NGFjYzFhZGEyOGM1MmFlNyIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiJmMTk5OTNiMmM2ZGVhZTc1YTkwNDEyOTI3MDZmYzA5MWZiMWNhODM3OGU4NGJkMmFhMWU1MmYyZjhjMGIxNDk4IiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiY29udHJvbGxlciJ9.Xxo81jYe4BdirsOlOm1DtuN9s16hqhet7DOa1j31QRJu15E3O90PRvwN_XF4-IMIztxE8Q1lzkNpDNR5eI4aBA","who":"controller","why":"It matches the order.","operator":"controller","prev":"a0a46c51"}\n	holdshort/c0f26f401f8b4fc5\n327\n/tcDI+ah9YZrjFbUCjsisXMsEL0WkGuJR3XvCFB7AyA=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAE9cqT3MbA45VeeBgFUwlW82/F7PANPUTU25Qpg+J1rFCwIk4AUmsd1vxfTmeG61FvnRgwH/YpvsbhVF15qQtgc=\n
1	327	{"seq":327,"time":"2026-12-30T07:24:42.970491Z","event":"clearance","id":"b32285a6e8cc2f38de03598438264f358781e5d8dd76eebc9c95f803b517b4ee","guardrail":"input","verdict":"end","run":"half-approved","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MiwiZXhwIjo0OTUyMjE1NDgyLCJqdGkiOiI4NjhhYzg0MTVmZDBiYzgyYTc0YzVkMDAiLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoiaGFsZi1hcHByb3ZlZCJ9.0A8NCHPtUfkFkrf4yEfXuktOp4sdSPlBqTx9WQBnN_LeNsclgvOSn_OC6kQ2F905-V8K_m16ZC4eTzv0egA4CA","prev":"7b0da001"}\n	holdshort/c0f26f401f8b4fc5\n328\nK2CflzPNn+ZOsQF7+MCgUndb8b32/5eqrOGRqg4Wjvo=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAGEMiEx8zfTvU+6XwebXdV8wfJHGhxhjJbqIh3EoCuTag1BCqSsW6A8+hNjFCugNz9cMDbBn0lFW2BkR/KLILQw=\n
1	328	{"seq":328,"time":"2026-12-30T07:24:42.984014Z","event":"clearance","id":"1463ef44eb4bdb32c11333b78ce7e77c17ac9d9cc1d42186d71fe27754ca8e73","guardrail":"input","verdict":"start","run":"approved","session":"chat","agent":"billing","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MiwiZXhwIjo0OTUyMjE1NDgyLCJqdGkiOiI2ZWI1ZWJhZDRkYjlkNzZmZWMyNjkyY2IiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJhcHByb3ZlZCIsImFnZW50IjoiYmlsbGluZyIsInNlc3Npb24iOiJjaGF0IiwidXNlciI6ImFkYSJ9.FMDUHQvUg7JqUafTBHqbKKLmMSeYvwJAtZ-eRqMobfhrncEjQbq6CPz_NZyWTMqatU_X8oMBS0K7PEve5NLYDA","prev":"ede13c33"}\n	holdshort/c0f26f401f8b4fc5\n329\n5O3fULKoc4jq/FfgMSue9OFpZw0/xzvMI8zqTb3i8Fk=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAIyDiXqGaG9pgcRFLY3viHB0KliCb+pLLTFe9xEUilURapeHvVRvKlWKB3cg26dtaMfF2VsmN7T5bQCagx57aAc=\n
1	329	{"seq":329,"time":"2026-12-30T07:24:43.002983Z","event":"drop","receipt":"01a2c5d642736a08abda3396e026a35c9300b087d827","run":"approved","request":"022f5c9affbb0b4a4ba68a9ddf747508f36c3dd3f05282722a1060cd420b782c","content":"d5c386e4ab89cf5efefd896617b28166ae85889740d68c3967eac34253a27894","session":"chat","agent":"billing","user":"ada","method":"POST","host":"shop.example.com","port":80,"path":"/refunds","rule":"refunds","fields":{"amount":3},"policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","stage":"request","code":"approval_pending","prev":"3fc1831e"}\n	holdshort/c0f26f401f8b4fc5\n330\n+vEpP3bOEqvs3kaRjmAiX5K8yQ4ER2RSpPwIG+1uUkQ=\n\n— holdshort/c0f26f401f8b4fc5 mqjgALP/a6mwqWWPco3ueSL0XZLQml9ecROMMtr4WlpBhZlr2AEzqVQkttp8ijOm15jOywonXhLbbRPpJhnevKitiQc=\n
1	330	{"seq":330,"time":"2026-12-30T07:24:43.116149Z","event":"clearance","id":"a353fe3f664b02c7110f776af8dffe9d78cb5dc5278f5bca75561a841a7f4cd9","guardrail":"treasury","verdict":"allow","request":"b1566d9a4911fa8a89be9fb785e469d56686af204760546c1254b2555307d1be","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjoxNzk4NjE5MDgzLCJqdGkiOiJmMmM0MTczMTVmYWVjM2M0MjcxZDhiYzQ2NjdmOGJmOSIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiJiMTU2NmQ5YTQ5MTFmYThhODliZTlmYjc4NWU0NjlkNTY2ODZhZjIwNDc2MDU0NmMxMjU0YjI1NTUzMDdkMWJlIiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiY29udHJvbGxlciJ9.8ErK7LRQhEWo6SoQbQ1aeJTgHQuKooQc6h4fwbh8PqjR7_cJrk-I1jfUYlSFEypQcJ6xi6dsGOr59mPoEMTPBg","who":"controller","why":"It matches the order.","operator":"controller","prev":"4b00286b"}\n	holdshort/c0f26f401f8b4fc5\n331\nQoJ9uQy0wni56yc9WCImi6Bi4rf9P+NdAE77ujotjzc=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAGCGNlgS09chHp5z2KHOed+xPrnaPzFflPXjgmUYFfvE0M4kEMvJ+Imp8OM5Dpn+OBufQ/p64nabOQdGCZ2KKA0=\n
1	331	{"seq":331,"time":"2026-12-30T07:24:43.209380Z","event":"clearance","id":"338d898dc4eb9bae8405c33aa7a1e96ef7567ba8974daa7ef442aa4992534342","guardrail":"treasury","verdict":"allow","request":"b1566d9a4911fa8a89be9fb785e469d56686af204760546c1254b2555307d1be","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjoxNzk4NjE5MDgzLCJqdGkiOiJiMTdlMTA2YTg1MmNhNjRjMDU4NWE1ZTViMTBiNWUyMCIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiJiMTU2NmQ5YTQ5MTFmYThhODliZTlmYjc4NWU0NjlkNTY2ODZhZjIwNDc2MDU0NmMxMjU0YjI1NTUzMDdkMWJlIiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiZGVwdXR5In0.V-0FE-q0pPPnVHhX0cgFBC61T-Jqigxy3-Hkdd4-HS6c-XZTwzHSIWs1JVaUszRg8OmwLpXh7bTP7iv0lFD1Dg","who":"deputy","why":"It matches the order.","operator":"deputy","prev":"1700f37e"}\n	holdshort/c0f26f401f8b4fc5\n332\nCC4j7EL5JM2FzpiIm+TapJIXD4XrKhU89dOK+yyFT84=\n\n— holdshort/c0f26f401f8b4fc5 mqjgADf8RcYkXJqmX9x84gNG3Y7YxtcXh9xgqQP/+ZF4Mh5mkppqWXPu6eqp5V+0aReuJrD5YlRsaZrBloEMjDZuKAI=\n
1	332	{"seq":332,"time":"2026-12-30T07:24:43.228563Z","event":"clearance","id":"dbffb811a744183fcb95d7b05a127435cbb6735b05a2fe5948c4203825517a30","guardrail":"input","verdict":"end","run":"approved","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjo0OTUyMjE1NDgzLCJqdGkiOiIxNjVkNjgzYjIwMTNkODA1ZWE4NjgyYzgiLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoiYXBwcm92ZWQifQ.UdD1jEQbXyVj4t8v_SLl_e_kUNnpi_GGJmhK14IAhWbcaUskj42--EaRbpI2l-Y8gA-GmUlHhBHtD3FtmxQUBQ","prev":"df4b2f7d"}\n	holdshort/c0f26f401f8b4fc5\n333\n+6j4BR1MMVnb2jgLyI4xkwWloxjQkNBi9PsxwEINsug=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAKKkLk8KCQffvMUaQA8xbcOFim8fleT8dut0yVSvVqQ9QYgQ6vY0Inkid6foksLAF4QOhsaGEUZkiYPh5GdL6wM=\n
1	333	{"seq":333,"time":"2026-12-30T07:24:43.237867Z","event":"clearance","id":"96db737171907e0b5f1e5a670c58f847ca9dd4d8a423e8a4ad9c98910eedc044","guardrail":"input","verdict":"start","run":"used","session":"chat","agent":"billing","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjo0OTUyMjE1NDgzLCJqdGkiOiI1NTAyZDllMWQ2MWY3NmZlNzdkZjFiNzciLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJ1c2VkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.evKyaLRmFNHTChN3fICQI2o6-uJqfOUpfFUiE3L5T4vmcsb8qoijetzR6p3vSP1nFKu_gYciHvkNcVQ3OYUdDQ","prev":"21158f66"}\n	holdshort/c0f26f401f8b4fc5\n334\nmC9AlmCuGhMAX59xm+4VqWDfb4HMV3D48uEyriIw8ss=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAM+FVnd7vyHzRsICNK4iyY/9q1kQgw6YwaQvg4tLbxzOGU6jpH++NuRcJ7NMPyO24z9ci4Q91mQi8d7ogu1AiAA=\n
1	334	{"seq":334,"time":"2026-12-30T07:24:43.256278Z","event":"drop","receipt":"01a2c5d6437009c15b84d2cd8892fd3e71d91276fdbe","run":"used","request":"cbfa8043a006fc72e878c772ff6a364b5bb356157890d086b0af1be417b94123","content":"9dd5a454b55bf3aadb7ef72854096bc261448f2fc5656858d302f6789f797c08","session":"chat","agent":"billing","user":"ada","method":"POST","host":"shop.example.com","port":80,"path":"/refunds","rule":"refunds","fields":{"amount":4},"policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","stage":"request","code":"approval_pending","prev":"8dded569"}\n	holdshort/c0f26f401f8b4fc5\n335\nSdFqL3OTJn7gvQn1u5zszggkQYlFJIy8KLVoTU/InoA=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAMlQQMSEBexD2ioMw7By1OJcixV7NUPfnxZKDZC9CPnehK1FzljxBfUTcgVtniqS49z9Kwu2QyinLNaXjHg5jQ0=\n
1	335	{"seq":335,"time":"2026-12-30T07:24:43.334730Z","event":"clearance","id":"a85fc1bdbeb6b38027e129bbd9576dd84117de26fd263f47f604a96eb611c8ed","guardrail":"treasury","verdict":"allow","request":"387f0beff1f2e1f75e0c67734d237d44f5415a72ff20f8423c9e3c8d99c49485","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjoxNzk4NjE5MDgzLCJqdGkiOiJhZGY4ZGY1ZGNjMTYzNjJlY2M5MDI2MzczODM1NmRhZSIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiIzODdmMGJlZmYxZjJlMWY3NWUwYzY3NzM0ZDIzN2Q0NGY1NDE1YTcyZmYyMGY4NDIzYzllM2M4ZDk5YzQ5NDg1IiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiY29udHJvbGxlciJ9.M02KsL8z1ZS9VQ0lPsrFvRR96tIiEvEjUVTl-yQ43b-2UUA-P1SBch3wNgj0hbsifymxpQMO0D5taQYEzVq_Dg","who":"controller","why":"It matches the order.","operator":"controller","prev":"7222d042"}\n	holdshort/c0f26f401f8b4fc5\n336\n/zLXi2HNcYdzsAJ6XJpDNO5wlzj9mid3PbbLNekKwrg=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAKKOP6Jh6d9hQHF0ooWsiazZJUOuE90Q1O6dOnERYqhnYhjIWhw/Qd2EaUm5TTGAUyDJtBMrq6WTBbsjFVBKTwA=\n
1	336	{"seq":336,"time":"2026-12-30T07:24:43.430200Z","event":"clearance","id":"dfc4d9c81698b0d927a2d443447432a6528b61908a45d23a6f7ed758932a9f69","guardrail":"treasury","verdict":"allow","request":"387f0beff1f2e1f75e0c67734d237d44f5415a72ff20f8423c9e3c8d99c49485","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjoxNzk4NjE5MDgzLCJqdGkiOiI2MTdlYTNhYmQ1ODkzYzc5OGVmMWI4YzhhY2Y4M2M2ZSIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiIzODdmMGJlZmYxZjJlMWY3NWUwYzY3NzM0ZDIzN2Q0NGY1NDE1YTcyZmYyMGY4NDIzYzllM2M4ZDk5YzQ5NDg1IiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiZGVwdXR5In0.JqYF2N1Hpm-DlAbzQ7vqBzF5yT8wC9w3qIn0akfAd5OotAYn1lFSF2nlpsEfkvnhK1YASdy-ppHRdwBOh3SjCQ","who":"deputy","why":"It matches the order.","operator":"deputy","prev":"070826a6"}\n	holdshort/c0f26f401f8b4fc5\n337\nppJT5xIbQjs4QwIsWevQn+nVJPxxAMcFjBdnyZHnP6g=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAB9f3Uaie6dx6StaqlDMIQZjUOhmCdVibjY5L4qkp8h21E6hsfGGSUkc8CxDkRQWqy7GInDfs6SlAbijzHsmsgo=\n
1	337	{"seq":337,"time":"2026-12-30T07:24:43.460980Z","event":"clearance","id":"1f222d1ea92ee7cab3007f9c743575496ad32dc3725e7658bfbe3bde3dfdcbd3","guardrail":"input","verdict":"end","run":"used","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjo0OTUyMjE1NDgzLCJqdGkiOiJkY2Q1MjEwM2QxZTc1ZmZjNzIzYTEyMjUiLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoidXNlZCJ9.RNQSQBMrg0m8Oz-t7cvXoXx95nVchiPQL_I1ezu1-XHO4Li4Xv05rz_-3utaP41oZdNAks9ML1HHl-URaNzRDA","prev":"d430d085"}\n	holdshort/c0f26f401f8b4fc5\n338\nXIdvaKdtn1e3R95mzr0C23QtLnatkzd1RF1d3mWAt88=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAO/SUcNetuH4qis8tIP3FPiK033l4vn3hQr2rxiQVRD0uS9GWcmFi9QqArQEQa1a0l3gcRKDXAzE5DPindvr8wg=\n
1	338	{"seq":338,"time":"2026-12-30T07:24:43.483668Z","event":"release","receipt":"01a2c5d64451709bfc54eb31e5ee2b35241bbdbcbeaf","run":"next","request":"9c4ef73c10cfc6c749f19fdd5a1eb8a90f747b83a49792bc03d48b3961fcc900","content":"9dd5a454b55bf3aadb7ef72854096bc261448f2fc5656858d302f6789f797c08","session":"chat","agent":"billing","user":"ada","method":"POST","host":"shop.example.com","port":80,"path":"/refunds","rule":"refunds","fields":{"amount":4},"policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","stage":"request","required":["treasury"],"clearances":["a85fc1bdbeb6b38027e129bbd9576dd84117de26fd263f47f604a96eb611c8ed","dfc4d9c81698b0d927a2d443447432a6528b61908a45d23a6f7ed758932a9f69"],"held_us":0,"prev":"0d8192ee"}\n	holdshort/c0f26f401f8b4fc5\n339\nRfpOlfSVepFYqoNNL1uhfzNIPNfDk65FGcr1HqDbrt8=\n\n— holdshort/c0f26f401f8b4fc5 mqjgABPkxKDh13jsu/WB2iE51fGmaxEoSE1SBDmTfAIsBPOxq5MoaIAmzEqLIt3EVE2G4kacYDkgTq4ufRcQHYeeMQQ=\n
1	339	{"seq":339,"time":"2026-12-30T07:24:43.491120Z","event":"outcome","receipt":"01a2c5d64451709bfc54eb31e5ee2b35241bbdbcbeaf","run":"next","request":"9c4ef73c10cfc6c749f19fdd5a1eb8a90f747b83a49792bc03d48b3961fcc900","content":"9dd5a454b55bf3aadb7ef72854096bc261448f2fc5656858d302f6789f797c08","session":"chat","agent":"billing","method":"POST","host":"shop.example.com","port":80,"path":"/refunds","rule":"refunds","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","outcome":"answered","status":200,"upstream_us":7621,"prev":"03bd655e"}\n	holdshort/c0f26f401f8b4fc5\n340\ni2JgHAaQ3+HhicRMujBO/2afXWrvB+l5p8IJbCDRI9o=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAM59xQfRnRxM9U+dbAABtf+5fKvUGySYPTpxq1NMpRGlKfUaZkMWjQtX6B8H6hHeOm0R+uPTj7Il2fVTKvWzCwo=\n
1	340	{"seq":340,"time":"2026-12-30T07:24:43.564956Z","event":"clearance","id":"99db28bdbf96a9590c3e29f98a34c38dace31a55630eb6a33dfd74dd7a322f84","guardrail":"input","verdict":"start","run":"revoked","session":"chat","agent":"billing","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjo0OTUyMjE1NDgzLCJqdGkiOiI5Y2E4MjhiMGUyM2VjNWNkOTE3ODQ0NDgiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJyZXZva2VkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.54BMFF8AO3Mz1yP0kq9YCsOkHhaS90-iqZyu2a4XkCbEdBii8eGKXdTqVyGhbp2S1BVAYHEx_uk3m_6dIeArBw","prev":"d500690c"}\n	holdshort/c0f26f401f8b4fc5\n341\nEk8xkrvIyEHq0yGDg+TrFWRZH0pwKad6voTyIgpzdWw=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAB9gjnrR/Xf2wXF3LkfAe2NkZq8kNQ/yb4f47TWwus9rEmk0NvEsZmOuPVsrLeS3p+peb46mM5aadIUTLQ4lIgE=\n
1	341	{"seq":341,"time":"2026-12-30T07:24:43.579634Z","event":"drop","receipt":"01a2c5d644b435b7224dca85989e6d032dbcd00e6862","run":"revoked","request":"6070e4d2f22847e668cdd250edd55e55fa8f9d855e1ea1956910500eff2ef9b9","content":"e5b7e2e35cc8cb1313526b7fac5aea36c9996a9c27dcd3bc068c1b87397ecf61","session":"chat","agent":"billing","user":"ada","method":"POST","host":"shop.example.com","port":80,"path":"/refunds","rule":"refunds","fields":{"amount":5},"policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","stage":"request","code":"approval_pending","prev":"e83aa9ef"}\n	holdshort/c0f26f401f8b4fc5\n342\nH41pVv3XqjWWazAXhDQXgeQZIjvYBIq0l3RCSF4CAXc=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAJlx9GVhVUuKJmNvmKxmaIaXKfGphf78IIMhXbeZljmHzclvn6M/BXkFdN6+Rn7z4XnleS8sYUhUWaWFqUyz4AU=\n
1	342	{"seq":342,"time":"2026-12-30T07:24:43.645322Z","event":"clearance","id":"8262fe6f3694057397f5ea8d4861a791e8f39a793a095866990bc28a8a3e8f17","guardrail":"treasury","verdict":"allow","request":"c4c91bf25385b6c8c433f7307e61ff2f483752fc9a1ed64e45e84a809ee4e0f3","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjoxNzk4NjE5MDgzLCJqdGkiOiJkMDIxNTYyZGM0OGQ4NmEyY2M3OTM3NTMyNmY3ZGI4MCIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiJjNGM5MWJmMjUzODViNmM4YzQzM2Y3MzA3ZTYxZmYyZjQ4Mzc1MmZjOWExZWQ2NGU0NWU4NGE4MDllZTRlMGYzIiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiY29udHJvbGxlciJ9.O8Kut3N3H6jTdd4_lQcOR9xIgCYwiufVJAAt224AJrSju8rrIcqeL8V0DL8f4SSKRljcjp4BE-__Q4R-2V5-Cw","who":"controller","why":"It matches the order.","operator":"controller","prev":"643b0672"}\n	holdshort/c0f26f401f8b4fc5\n343\n4yEg9CjIW77+xVCnxP4As1xcMX4Sx8iRNCTlBtKpwBs=\n\n— holdshort/c0f26f401f8b4fc5 mqjgABSUC8SO0BAaJACg5zepc/FUW/yURYFjjBrmNxeWhvf4UJRaO43VBdWAG04np0yiW7zJHF9ToQan1eW8bakdrQE=\n
1	343	{"seq":343,"time":"2026-12-30T07:24:43.730323Z","event":"clearance","id":"c1ddbadffdf9d79ab7f404b2e645444f66ef73f79888c4ce51d5ac9f1b58f52c","guardrail":"treasury","verdict":"allow","request":"c4c91bf25385b6c8c433f7307e61ff2f483752fc9a1ed64e45e84a809ee4e0f3","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjoxNzk4NjE5MDgzLCJqdGkiOiI0YmI5NjhkMDgzM2NhZmVkMDJjZjQ4Mjg5ZDM5NTc4ZiIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiJjNGM5MWJmMjUzODViNmM4YzQzM2Y3MzA3ZTYxZmYyZjQ4Mzc1MmZjOWExZWQ2NGU0NWU4NGE4MDllZTRlMGYzIiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiZGVwdXR5In0.Kez-l6ZLmCOgeL8CS31eAysSiWtwQZV-CtUojOwM0UrYmjfMslnsXE2O_5nP30V8vpgSd6yPvQGydjLRN0imBQ","who":"deputy","why":"It matches the order.","operator":"deputy","prev":"4d87c63c"}\n	holdshort/c0f26f401f8b4fc5\n344\nZJ8sVaNGJ0KEfbajQKz+YYEI7fLFABNGK6taCWQzJmA=\n\n— holdshort/c0f26f401f8b4fc5 mqjgALS8f8vbUWzA6Ue5M7dGxn9KOFd/EHSLNrBKg8tigGccvhjHHpeLZ98FyePptEUnhMSUYr6x3JMV9q2ZQevovwQ=\n
1	344	{"seq":344,"time":"2026-12-30T07:24:43.768919Z","event":"clearance","id":"11dcd86fc6e8718ee24e985c7194ca1304001c513b06f9852215c2e5daca1641","guardrail":"input","verdict":"deny","run":"revoked","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjo0OTUyMjE1NDgzLCJqdGkiOiI5N2IwYTQ0MmZlZDU0ZWU5ZDU4ZjgzOTYiLCJ2ZXJkaWN0IjoiZGVueSIsInJ1biI6InJldm9rZWQifQ.NP338Owv2eiwEjCG3CF-Ytj9W0VjkoMT2zU1N_ODHe901eamyJkOOIBbnqNpdR3PFYnuC4yHRTUVPobhdPHOCw","prev":"54a86575"}\n	holdshort/c0f26f401f8b4fc5\n345\nLI7fVN+CBrMDsOXAXCBmXpRRgaCo4N7VmpSaV82HHFY=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAHB1rkyc7BPcgJbc+28tj1q4iBXccZIa2/kizn1EVKdiG8PcfkVVX0RDfREbra6F7LIUaPi/z7xPzPDrWM6URgE=\n
1	345	{"seq":345,"time":"2026-12-30T07:24:43.788127Z","event":"revoke","revoked":"8262fe6f3694057397f5ea8d4861a791e8f39a793a095866990bc28a8a3e8f17","clearance":"11dcd86fc6e8718ee24e985c7194ca1304001c513b06f9852215c2e5daca1641","prev":"57541153"}\n	holdshort/c0f26f401f8b4fc5\n346\nyfrkq62vh5taPeK1QpBoH73fPqnebLI+VUtVRHLcSjc=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAHyc2Ujooy3oMNQtJKN0coxVnzWemFU/4uXjekmhIgtQ1TUwQFHXd9SAC1jjCa3S2BKkJFXFrS+qMaKWUssIpwQ=\n
1	346	{"seq":346,"time":"2026-12-30T07:24:43.804207Z","event":"revoke","revoked":"c1ddbadffdf9d79ab7f404b2e645444f66ef73f79888c4ce51d5ac9f1b58f52c","clearance":"11dcd86fc6e8718ee24e985c7194ca1304001c513b06f9852215c2e5daca1641","prev":"0a90b072"}\n	holdshort/c0f26f401f8b4fc5\n347\npHGdgunYnx3rmHsQL6xND3r68yptJCDr1Nt5oRVvHiM=\n\n— holdshort/c0f26f401f8b4fc5 mqjgADHyyAgGa8OlmbMkNV44LyCvjMQOH6O2A3+QEzrduuy/Q4XIDUZUXygvAD5Y9LRX5Zj6fx5bX2AlIwUYDn5iJwo=\n
1	347	{"seq":347,"time":"2026-12-30T07:24:43.968322Z","event":"clearance","id":"0c2291ea38332e0b24c188714f4fd250d45e7991aa53a6cca1b6c1adeaa0b952","guardrail":"input","verdict":"start","run":"refused","session":"chat","agent":"billing","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4MywiZXhwIjo0OTUyMjE1NDgzLCJqdGkiOiIwY2Y5YWI4MWE4OWZmY2I3ODhlM2U5NzIiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJyZWZ1c2VkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.74twRW0gkgrwJfDmJIWsx0yRgzQh_FG2Fgez2an2-rjUv1F95GHf4MpzIY6m4KTQkgDy7oYgHVGbRBDPRxFdDQ","prev":"714c6ee5"}\n	holdshort/c0f26f401f8b4fc5\n348\n/7BqmzJ/NmW3zR+/vzzmB/rPOpxEPCjqpi2zO5B0FHE=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAPB+B7gGeXw2zqRHPZijzxTjUJLNgbIn9zurjwg8yEhNNB4yNO1KPyufBZertpp48PbFHspZ/+2X97zWFRi7gw4=\n
1	348	{"seq":348,"time":"2026-12-30T07:24:44.004340Z","event":"drop","receipt":"01a2c5d6465643f0a828f6fc7102d0abbc86dd3bf94b","run":"refused","request":"82c51ee71acef0db3c51907e2233a72d37687ff26c608109674271936a43c200","content":"ef32d513af4e6c6a413aca87363d00cad4b7c67dc266737ec30d21f5ce58446a","session":"chat","agent":"billing","user":"ada","method":"POST","host":"shop.example.com","port":80,"path":"/refunds","rule":"refunds","fields":{"amount":6},"policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","stage":"request","code":"approval_pending","prev":"893df82c"}\n	holdshort/c0f26f401f8b4fc5\n349\n64HpC6paHae6Q9jrI9aIWrmzM0cLbRWxi9LZj+3WF78=\n\n— holdshort/c0f26f401f8b4fc5 mqjgACVlY/E+RFl43fIx5UIu/H3nlZEV/yqjHwlL979xnLime0VdX1SH4SbRB+eK5cwYtmsnbo6PplclYrARKCTd8Ac=\n
1	349	{"seq":349,"time":"2026-12-30T07:24:44.023877Z","event":"clearance","id":"7330ba66453f7590008824652281edadaf46e03f067cc6d3ccb85acd6c02283c","guardrail":"input","verdict":"end","run":"refused","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4NCwiZXhwIjo0OTUyMjE1NDg0LCJqdGkiOiI3MDQ0OWJlM2ZjN2U4ZWYxMjQ4MGFmNDciLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoicmVmdXNlZCJ9.0ZD3tSKZ79JGArw3yJYMcO25HB644RNvXS43PUfAp3184E-j4t90xGBaEd5gcbm399Xdh_paLswindfGNVZrDw","prev":"b3d94021"}\n	holdshort/c0f26f401f8b4fc5\n350\nMtWU0fVcRswG7t0H3GqRD//5B+bw1Rk4u1LypomDRCc=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAI+ZZHbtoeiOBXlA2g941RnQZ7kuc7S2/kBTg50bPib9ULWBaVceWhkdwk8LpaeZGIGbyxH9a9XU1Em1h7lKgg4=\n
1	370	{"seq":370,"time":"2026-12-30T07:24:44.498836Z","event":"outcome","receipt":"01a2c5d6483f45bc230ff83fa3f97e985e319015e47f","run":"ada-first","request":"0cacd5179e1b8b00fb0efe76c27c14eb4406330c103ffd1fc1503f8ae1743e4d","agent":"billing","method":"POST","host":"shop.example.com","port":80,"path":"/credits/1","rule":"writes","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"credited":70},"outcome":"answered","status":200,"upstream_us":6542,"prev":"33b767b0"}\n{"seq":371,"time":"2026-12-30T07:24:44.504045Z","event":"allow","receipt":"01a2c5d64853d01618c2c6b1949d677b1478378c8ee4","run":"ada-first","request":"0e71960077112fa8bffcee0e58c46ca17d5978cf2b567d4a704e87a0f2c558a3","agent":"billing","user":"ada","method":"POST","host":"shop.example.com","port":80,"path":"/credits/2","rule":"writes","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"credited":20},"prev":"0dc69f3e"}\n	holdshort/c0f26f401f8b4fc5\n372\n46uyBfTqg0lg1c8qzz/3cFaY0OXmI4KtpHjG3COdsQU=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAKAfz1G1dTKy8kGrCNvDewvfeveIoTNXj5tBklnmlVmy7lhgLtIHalZGPyhpPKBHy29Ekyvjz4uwvNd64OfFSQM=\n
1	350	{"seq":350,"time":"2026-12-30T07:24:44.097399Z","event":"clearance","id":"547d1fb60ac189fe649ef88e0ec1849f5ab00765f2a3c9b8e096bc6e42a2411b","guardrail":"treasury","verdict":"deny","run":"refused","request":"82c51ee71acef0db3c51907e2233a72d37687ff26c608109674271936a43c200","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4NCwiZXhwIjoxNzk4NjE5MDg0LCJqdGkiOiI2YTA4MjkyOGZkNTZkNWIzNGE5YWM3NGVhYzI3NTA3MCIsInZlcmRpY3QiOiJkZW55IiwicnVuIjoicmVmdXNlZCIsInJlcXVlc3QiOiI4MmM1MWVlNzFhY2VmMGRiM2M1MTkwN2UyMjMzYTcyZDM3Njg3ZmYyNmM2MDgxMDk2NzQyNzE5MzZhNDNjMjAwIiwicmVhc29uIjoiTm8gc3VjaCBvcmRlci4iLCJzdWIiOiJkZXB1dHkifQ.Yqq0CwOslyMC1bfVUgpz9sPT1bOkG4Q_FfC62Np1BL0pxWxFxuBn_CEloEy_y8T6iHkES4IOSYauiEnUxgzIBQ","who":"deputy","why":"No such order.","operator":"deputy","prev":"bafe105a"}\n{"seq":351,"time":"2026-12-30T07:24:44.097647Z","event":"clearance","id":"3b93e150772276db6f94f2b81ceb83bf55b5f652d1673da87d2eccc73f5aa751","guardrail":"treasury","verdict":"deny","request":"149eefafc9b669f1435438e04a4a625785a88c5286d23bfe94f39792f64d9d1c","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4NCwiZXhwIjoxNzk4NjE5MDg0LCJqdGkiOiJkMzBiZGNjNjJlNTYwODRlMzIzYzU4ZGJjM2FkMTkyNiIsInZlcmRpY3QiOiJkZW55IiwicmVxdWVzdCI6IjE0OWVlZmFmYzliNjY5ZjE0MzU0MzhlMDRhNGE2MjU3ODVhODhjNTI4NmQyM2JmZTk0ZjM5NzkyZjY0ZDlkMWMiLCJyZWFzb24iOiJObyBzdWNoIG9yZGVyLiIsInN1YiI6ImRlcHV0eSJ9.BBRUhz2d_tNm21zXvplVHvddGWI8gEzZ3fxMg40KAH7SA87iFw800POKp-8Wv5-08142Pb78aUkMKO_pCsyMAQ","who":"deputy","why":"No such order.","operator":"deputy","prev":"3ec71dec"}\n	holdshort/c0f26f401f8b4fc5\n352\nqOVNxtkgQIi237p7ZnLXuGLFBlGqQ/DoJiMBOnIdVic=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAIE6a1NkWhDq05m2SWxvZ0mMsyIyqyz/siqigsX9EywUbA7Zsg5l3IxEx4SUQsYEb26Z70z/KsTQfPho0AQmAwY=\n
1	352	{"seq":352,"time":"2026-12-30T07:24:44.143997Z","event":"clearance","id":"9a03360c8ef142c8b9502df6332824ff89c11f9320c16307a06eaa43d5262e72","guardrail":"input","verdict":"start","run":"reader","session":"research","agent":"billing","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4NCwiZXhwIjo0OTUyMjE1NDg0LCJqdGkiOiI1N2M3YzEwNGZlYWQwNzA1ODBhMGQ4MmQiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJyZWFkZXIiLCJhZ2VudCI6ImJpbGxpbmciLCJzZXNzaW9uIjoicmVzZWFyY2gifQ.Xlk7PpY94SsdRthwYd5BdvdP6lqbzORyN089NL9JNs1J6mUoZwsH6bFrD6SZUT1y_kR5DwFGZVk6T-dpDStmDw","prev":"46d9395a"}\n	holdshort/c0f26f401f8b4fc5\n353\ngsyDNT3O8WdsFRO4kFHCX56wBXDcyRWouSKpk8PL8d8=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAJ5EXs6lSiw93YY76OQizqw/bLHce2htrEpnXw6UoLlDq6uVPWbq2EInggS2AK87o8gqGZbU5AJusXv3Vxe9qgk=\n
1	353	{"seq":353,"time":"2026-12-30T07:24:44.172064Z","event":"clearance","id":"130706190f24613a31fa02e8013ffade3ea852f028f8de986d6109b6d556bc61","guardrail":"input","verdict":"start","run":"writer","session":"research","agent":"billing","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4NCwiZXhwIjo0OTUyMjE1NDg0LCJqdGkiOiJlZTlhNGU1ZTY0ZjNkYWVkZjJjMDBjZmQiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJ3cml0ZXIiLCJhZ2VudCI6ImJpbGxpbmciLCJzZXNzaW9uIjoicmVzZWFyY2gifQ.lGXrJrvrZ2qiS7HoTdXiMJkRHb8rt86imrD5MJRViQrSg1niZR0karafMvUFWPrZgU9ZstSjYkkdsVkFeuK9Cw","prev":"1fc09b7b"}\n	holdshort/c0f26f401f8b4fc5\n354\nLpdhw974fdJl9gAxiD7Vgkdbi396Jr42ls2ZGiMyN8I=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAHGyaRY7K94iKIS88lBGz5ewoeT7/AFyke1fAmW+6vqDwI9yEVPQ5H64feGj4pA1i0CpfsAqwJoEPtPQ8dWKQAw=\n
1	354	{"seq":354,"time":"2026-12-30T07:24:44.209249Z","event":"allow","receipt":"01a2c5d647180a0e3e8ea485036d7c4b327b3a08b295","run":"reader","request":"d7de53f1b98672c3deb9c99e73e8ba68c4c4054a61c9d923d1fd7431eda7350e","content":"5db5c41471b1bcae40f9ac45323f8b284ba464ae448728510dd9ac0a941623f9","session":"research","agent":"billing","method":"POST","host":"shop.example.com","port":80,"path":"/v1/chat/completions","rule":"writes","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","label":["user"],"prev":"c3bfcda7"}\n	holdshort/c0f26f401f8b4fc5\n355\nJKSmKiVxSY7JE+04PG+u2hU0mpqp8LIH8bppMLecFcM=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAKstgL4hJaN+wTIZe+VzXu3o5IkgSwZJpry8Kv0AJ37rlrhBQaOUIgok75eKqRlXVFeR7vgvwa6JmGK1kF51ZQE=\n
1	355	{"seq":355,"time":"2026-12-30T07:24:44.217738Z","event":"outcome","receipt":"01a2c5d647180a0e3e8ea485036d7c4b327b3a08b295","run":"reader","request":"d7de53f1b98672c3deb9c99e73e8ba68c4c4054a61c9d923d1fd7431eda7350e","content":"5db5c41471b1bcae40f9ac45323f8b284ba464ae448728510dd9ac0a941623f9","session":"research","agent":"billing","method":"POST","host":"shop.example.com","port":80,"path":"/v1/chat/completions","rule":"writes","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","label":["user"],"outcome":"answered","status":200,"upstream_us":8841,"prev":"2b09f0ad"}\n{"seq":356,"time":"2026-12-30T07:24:44.224636Z","event":"allow","receipt":"01a2c5d6473aa69f3facbb65a88864d31856d631a58c","run":"reader","request":"d2ca407737297f3d010c9a18d7831efecc2b2c0182493b7b27a6ae3d0603a1da","content":"e09f04020a6ec81cc0ba46a8326405dd7c925acae5020f2ca4ffb32765fed684","session":"research","agent":"billing","method":"GET","host":"shop.example.com","port":80,"path":"/contacts","rule":"contacts","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","label":["trusted"],"prev":"90f2f3fb"}\n	holdshort/c0f26f401f8b4fc5\n357\npM15F/+w/sppvGh47qs8DNDTRF9xCb6u3OkwgCw5ATM=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAPap1p4brzqjxlQ5zeINaLHaOhAGOWN1nxJwfNNTJZi3fDj6UJy0yIBX25pgoHUlE2BSTS2X5a3ae1BjEoRooQE=\n
1	357	{"seq":357,"time":"2026-12-30T07:24:44.237552Z","event":"outcome","receipt":"01a2c5d6473aa69f3facbb65a88864d31856d631a58c","run":"reader","request":"d2ca407737297f3d010c9a18d7831efecc2b2c0182493b7b27a6ae3d0603a1da","content":"e09f04020a6ec81cc0ba46a8326405dd7c925acae5020f2ca4ffb32765fed684","session":"research","agent":"billing","method":"GET","host":"shop.example.com","port":80,"path":"/contacts","rule":"contacts","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","label":["trusted"],"outcome":"answered","status":200,"upstream_us":13255,"prev":"09fbc268"}\n{"seq":358,"time":"2026-12-30T07:24:44.244209Z","event":"allow","receipt":"01a2c5d6474ef1ca7906aeab49a7a831b57f2762e755","run":"reader","request":"bfa321a5227761ecc7367ecb50490e7f193665ca5331d34e0f23ab62ca30546b","content":"6d0032523a77dceff1eb64b755c2ed5d0bb3ef70d21d768f661575e98acf19f5","session":"research","agent":"billing","method":"GET","host":"shop.example.com","port":80,"path":"/news","rule":"news","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","label":["untrusted"],"prev":"b3a4bf44"}\n	holdshort/c0f26f401f8b4fc5\n359\nFXw9KD+Tk3nNGZUkt7cnjbn5ct6SMyNfjAh1H/mIH8k=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAD2fmIXSKunBVAxUIDjO/+mAlflG+j9wQZUww5yMWQ19SwtnmOkm5vdlPuMDauhN/SOJ/XHiX6GEbcvV3kfHqA4=\n
1	372	{"seq":372,"time":"2026-12-30T07:24:44.511952Z","event":"outcome","receipt":"01a2c5d64853d01618c2c6b1949d677b1478378c8ee4","run":"ada-first","request":"0e71960077112fa8bffcee0e58c46ca17d5978cf2b567d4a704e87a0f2c558a3","agent":"billing","method":"POST","host":"shop.example.com","port":80,"path":"/credits/2","rule":"writes","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"credited":20},"outcome":"answered","status":404,"upstream_us":8198,"refunded":{"credited":20},"prev":"aad77b3c"}\n	holdshort/c0f26f401f8b4fc5\n373\nzyFc/reWo2vk5LM+eG2fxto+2diinSlUhoW/2vTeNfY=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAJA/bOUy3GUBrJuOD7rPT1RMPc5bhxY9RKtfE7ZRbGO8uzrwc+JnUgYvcguMT8d+mf9aQTHHsi+RKmoFHQ3S7AI=\n
1	359	{"seq":359,"time":"2026-12-30T07:24:44.264849Z","event":"outcome","receipt":"01a2c5d6474ef1ca7906aeab49a7a831b57f2762e755","run":"reader","request":"bfa321a5227761ecc7367ecb50490e7f193665ca5331d34e0f23ab62ca30546b","content":"6d0032523a77dceff1eb64b755c2ed5d0bb3ef70d21d768f661575e98acf19f5","session":"research","agent":"billing","method":"GET","host":"shop.example.com","port":80,"path":"/news","rule":"news","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","label":["untrusted"],"outcome":"answered","status":200,"upstream_us":20921,"prev":"bd00f185"}\n{"seq":360,"time":"2026-12-30T07:24:44.276327Z","event":"clearance","id":"2484c191a7e8b6062e1e2458d98749c6782652a8d09a834d624a142d743f11ce","guardrail":"input","verdict":"start","run":"ada-first","agent":"billing","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4NCwiZXhwIjo0OTUyMjE1NDg0LCJqdGkiOiI4OGU4NDk4ZGU4NzY0OTEwNjk5MTVmYjUiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJhZGEtZmlyc3QiLCJhZ2VudCI6ImJpbGxpbmciLCJ1c2VyIjoiYWRhIn0.2lsLPZ_6wigYXhphuOJkhsgJ0EzFtWV_x7nSIitbQHwt2_qoh4O3UdXHV4BQRuvctu7uMulFSCYfPd0R4CwjDQ","prev":"d0d3e233"}\n	holdshort/c0f26f401f8b4fc5\n361\nfp1qfJVH97VkchyRlz2bmDrgDw65G5VebACyUDoIHqs=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAL8q0RLwjpNd9fSJnjd9HXS/5ICJUA5xJ3+01le0gDjtdP/J7HMfv43ixUda+1Z09zq4VAcpoOA8Fr65tRHpsAI=\n
1	361	{"seq":361,"time":"2026-12-30T07:24:44.293690Z","event":"clearance","id":"3d20342bb8681cb23bb64169add7a6e1bfc793010e9ec0ae94e8bd239bd193a1","guardrail":"input","verdict":"start","run":"ada-later","agent":"billing","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4NCwiZXhwIjo0OTUyMjE1NDg0LCJqdGkiOiJmODZiNDJjNGYyYTkzODgxNjk2YTAzMDgiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJhZGEtbGF0ZXIiLCJhZ2VudCI6ImJpbGxpbmciLCJ1c2VyIjoiYWRhIn0.CO-6gIWc1yyDRA649Rs1ffgFD7mxbQ0XjO1_kkuHRTWPYN02SHpxNN6cm68MEkyQxSSh4rSePkmlqwa3V6hnAw","prev":"391f7b68"}\n	holdshort/c0f26f401f8b4fc5\n362\nNqwThbuiPyEYpOr3dA61jLizIVzIBQhy0OCe0EifAto=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAAENk/prIpGyQ4OUegFdwx8mh+Q7d8Vly2dvhvcezoqjgTqYaZKiKu6CS+fBSYX/3ZDSQjs2yv+C1/TFFWkGMAw=\n
1	362	{"seq":362,"time":"2026-12-30T07:24:44.328468Z","event":"allow","receipt":"01a2c5d647a16f8408ea0b6842fabba01b8ed418b9e8","run":"ada-first","request":"5c4470d7f37df100ec2c07270d4d859da31b63fae899f84a825eb8de5c06c0f6","agent":"billing","user":"ada","method":"POST","host":"shop.example.com","port":80,"path":"/credits/1","rule":"writes","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"credited":90},"prev":"990d28c6"}\n	holdshort/c0f26f401f8b4fc5\n363\njOh4gI/OybTBgBLEpW1tMFTiF3qGoGRWXhYOF7N9QQo=\n\n— holdshort/c0f26f401f8b4fc5 mqjgACSuyM8HFTU6o/TVwKEnuWtQK+VMBgdf4dS2MDqz85R3sAfda9Umz+4qA3trovzB8USIC7VQlobDsgcTq41uIAk=\n
1	363	{"seq":363,"time":"2026-12-30T07:24:44.336014Z","event":"outcome","receipt":"01a2c5d647a16f8408ea0b6842fabba01b8ed418b9e8","run":"ada-first","request":"5c4470d7f37df100ec2c07270d4d859da31b63fae899f84a825eb8de5c06c0f6","agent":"billing","method":"POST","host":"shop.example.com","port":80,"path":"/credits/1","rule":"writes","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"credited":90},"outcome":"answered","status":200,"upstream_us":7828,"prev":"5c18cb11"}\n{"seq":364,"time":"2026-12-30T07:24:44.341587Z","event":"clearance","id":"116b9c89a82e3ecace756dcc3109e6318b01a33b85def9649bbf98922278a59c","guardrail":"input","verdict":"start","run":"bo-first","agent":"billing","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4NCwiZXhwIjo0OTUyMjE1NDg0LCJqdGkiOiI2YjE2MzEyMDc1Y2Q4M2VhNzFhMWMzZGYiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJiby1maXJzdCIsImFnZW50IjoiYmlsbGluZyIsInVzZXIiOiJibyJ9.rOh_hMsA-RQ-8jM16r9nv1UFi_dBVkQ_9JXIIWQX6TcgCfI0KXYrcRpgeBsC5-lKBYBrIa84gpCZTkY3O1GQBQ","prev":"3ea2577c"}\n	holdshort/c0f26f401f8b4fc5\n365\nWmDrrbmi0G0XiQe/wLLyYT3sGRHG8GNo6qWv5mWp8l0=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAP96D/rjZZYnIPGDw8p/FTk6EhO1zjprCOKk3rV8kNKlm3aD/Wd0G5hgwvJ+pk0uV5jlOAm9AKEUAFLIg19sKQM=\n
1	365	{"seq":365,"time":"2026-12-30T07:24:44.368102Z","event":"clearance","id":"83788a3c6b32ac6cd99b526936f5a1f534398b1415284a595ab00e885a0590e9","guardrail":"input","verdict":"start","run":"bo-later","agent":"billing","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODYxNTQ4NCwiZXhwIjo0OTUyMjE1NDg0LCJqdGkiOiI4ZGMzZDRjZjE4Njk0ODBlMDBlZGZmNmUiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJiby1sYXRlciIsImFnZW50IjoiYmlsbGluZyIsInVzZXIiOiJibyJ9.mzMtsVzYsBQeygW7iBYZ2PdsG1AHj52VzSFOS4I2UiIY_rgYPY3bwd-H5oMSwX_NJDGXNVkxNl0Q40dflBxWDg","prev":"a92874a4"}\n	holdshort/c0f26f401f8b4fc5\n366\ncsyDA8I7tYVhTabgbwtByLs8LGLE/IedvLFxgsEPLGU=\n\n— holdshort/c0f26f401f8b4fc5 mqjgABFEKYJIy4AfmjaT6r3fbLYPKWPRo+/Wes/SiIWnTzltcRH2NDC4BQ0RIL+zS38K0OtQ16oj/dHmXTf9ARilTwE=\n
1	366	{"seq":366,"time":"2026-12-30T07:24:44.397780Z","event":"allow","receipt":"01a2c5d647e0f58b545627241c2e04837afc4377b1af","run":"bo-first","request":"c7c30a0f6faba50c4804b96ca3b9d9d998980b5f355a24004fb037208cc925d9","agent":"billing","user":"bo","method":"POST","host":"shop.example.com","port":80,"path":"/credits/1","rule":"writes","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"credited":90},"prev":"40f21f58"}\n	holdshort/c0f26f401f8b4fc5\n367\nyoMm3lDWE9wr6C3dQbE8KKgcsRKT/thmQtjbstWqQdw=\n\n— holdshort/c0f26f401f8b4fc5 mqjgADFolov0Zel7RgsmwaqRXUEyeb+otrZUyNMdBMEwWNWfJ9PU62Adbuyy47mjuWMc4BLHe9IegydH1UuOAle8EQg=\n
1	367	{"seq":367,"time":"2026-12-30T07:24:44.400343Z","event":"outcome","receipt":"01a2c5d647e0f58b545627241c2e04837afc4377b1af","run":"bo-first","request":"c7c30a0f6faba50c4804b96ca3b9d9d998980b5f355a24004fb037208cc925d9","agent":"billing","method":"POST","host":"shop.example.com","port":80,"path":"/credits/1","rule":"writes","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"credited":90},"outcome":"answered","status":200,"upstream_us":2874,"prev":"0aa03279"}\n	holdshort/c0f26f401f8b4fc5\n368\nsrqbq3Ks9n8teT/mSv54dcwzK/XXKZc4uVTm6TqZrt4=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAMxXTnvQbREpUmlVdyJuA6UPGWN5W/FQhJDp7RPRcul0ebvgizMEfKstOyoae1ypcmjY69owa5jYiX3sr8SJuAk=\n
1	368	{"seq":368,"time":"2026-12-30T07:24:44.448562Z","event":"budget_reset","budget":"credited","user":"ada","used":90,"why":"Checked.","prev":"792db9ab"}\n	holdshort/c0f26f401f8b4fc5\n369\nmnl6zruwOC+A+pvI02ER0e7NNPvdnYpoTiWOdAdAwNg=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAImdOvbAK2iNCNoQ2TX6NzxTPrQOQWIY2eBy6In7cYAYxWuHxNZ8rMFQVeyxj7lk+aqelfj3BEkS/+HC6qgctQ8=\n
1	369	{"seq":369,"time":"2026-12-30T07:24:44.492680Z","event":"allow","receipt":"01a2c5d6483f45bc230ff83fa3f97e985e319015e47f","run":"ada-first","request":"0cacd5179e1b8b00fb0efe76c27c14eb4406330c103ffd1fc1503f8ae1743e4d","agent":"billing","user":"ada","method":"POST","host":"shop.example.com","port":80,"path":"/credits/1","rule":"writes","policy":"38e6594db1f449f795f737eb628621fd0a8e329774414d77816107c03e9388c7","charges":{"credited":70},"prev":"3d9167a8"}\n	holdshort/c0f26f401f8b4fc5\n370\nmN5A86Jqy9grz+53Me8NCYfPeQqMRusyA8QAcd0kyhM=\n\n— holdshort/c0f26f401f8b4fc5 mqjgAHbF7Bu1lM3RFdG79ULOS5aPPIX0lyAw40XpEdw7HVoHC9gXgZjwrNPhv7rKa+EPTynTA1zOJnbEo7hvfTlwrwo=\n
\.


--
-- Data for Name: tree_nodes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.tree_nodes (log, level, "position", hash) FROM stdin;
1	8	0	\\xdd31d082ae0786fa719aa32a33fcc330841f61dcc83ff70f2d21d9123fe710e8
\.


--
-- Name: logs_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.logs_id_seq', 1, true);


--
-- Name: answers answers_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.answers
    ADD CONSTRAINT answers_pkey PRIMARY KEY (log, "position");


--
-- Name: answers answers_receipt_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.answers
    ADD CONSTRAINT answers_receipt_key UNIQUE (receipt);


--
-- Name: attempts attempts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (subject, host);


--
-- Name: charges charges_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.charges
    ADD CONSTRAINT charges_pkey PRIMARY KEY (subject, expires, log);


--
-- Name: clearances clearances_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.clearances
    ADD CONSTRAINT clearances_pkey PRIMARY KEY (subject, id, log);


--
-- Name: halts halts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.halts
    ADD CONSTRAINT halts_pkey PRIMARY KEY (agent);


--
-- Name: holdshort_migrations holdshort_migrations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.holdshort_migrations
    ADD CONSTRAINT holdshort_migrations_pkey PRIMARY KEY (version);


--
-- Name: kept_records kept_records_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.kept_records
    ADD CONSTRAINT kept_records_pkey PRIMARY KEY (log, seq);


--
-- Name: labels labels_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.labels
    ADD CONSTRAINT labels_pkey PRIMARY KEY (subject, label, id, log);


--
-- Name: last_restore last_restore_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.last_restore
    ADD CONSTRAINT last_restore_pkey PRIMARY KEY (id);


--
-- Name: logs logs_key_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.logs
    ADD CONSTRAINT logs_key_key UNIQUE (key);


--
-- Name: logs logs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.logs
    ADD CONSTRAINT logs_pkey PRIMARY KEY (id);


--
-- Name: mentions mentions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.mentions
    ADD CONSTRAINT mentions_pkey PRIMARY KEY (term, log, first_seq);


--
-- Name: policy_texts policy_texts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.policy_texts
    ADD CONSTRAINT policy_texts_pkey PRIMARY KEY (digest);


--
-- Name: pruned_leaves pruned_leaves_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pruned_leaves
    ADD CONSTRAINT pruned_leaves_pkey PRIMARY KEY (log, block);


--
-- Name: pruned pruned_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pruned
    ADD CONSTRAINT pruned_pkey PRIMARY KEY (log);


--
-- Name: questions questions_digest_slot_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.questions
    ADD CONSTRAINT questions_digest_slot_key UNIQUE (digest, slot);


--
-- Name: questions questions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.questions
    ADD CONSTRAINT questions_pkey PRIMARY KEY (id);


--
-- Name: record_groups record_groups_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.record_groups
    ADD CONSTRAINT record_groups_pkey PRIMARY KEY (log, first_seq);


--
-- Name: tree_nodes tree_nodes_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tree_nodes
    ADD CONSTRAINT tree_nodes_pkey PRIMARY KEY (log, level, "position");


--
-- Name: answers_by_expiry; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX answers_by_expiry ON public.answers USING btree (expires);


--
-- Name: attempts_by_expiry; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX attempts_by_expiry ON public.attempts USING btree (expires);


--
-- Name: attempts_in_flight; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX attempts_in_flight ON public.attempts USING btree (in_flight) WHERE (in_flight IS NOT NULL);


--
-- Name: charges_by_expiry; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX charges_by_expiry ON public.charges USING btree (expires);


--
-- Name: kept_by_expiry; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX kept_by_expiry ON public.kept_records USING btree (log, needed_until) WHERE (needed_until IS NOT NULL);


--
-- Name: kept_by_term; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX kept_by_term ON public.kept_records USING btree (log, term, seq);


--
-- Name: labels_by_expiry; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX labels_by_expiry ON public.labels USING btree (expires) WHERE (expires IS NOT NULL);


--
-- Name: questions_active; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX questions_active ON public.questions USING btree (id) WHERE active;


--
-- Name: questions_ended; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX questions_ended ON public.questions USING btree (expires) WHERE (NOT active);


--
-- Name: questions_pending; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX questions_pending ON public.questions USING btree (id, run, holder, expires, size) WHERE (slot IS NOT NULL);


--
-- PostgreSQL database dump complete
--


