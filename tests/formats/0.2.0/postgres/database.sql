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
1	0	121	01a2ca312af168d169a4b0f6051b56febfe44942089a	2114048549629	200	\\x636f6e74656e742d747970650a6170706c69636174696f6e2f6a736f6e0a636f6e74656e742d6c656e6774680a31320a7669610a312e3120686f6c6473686f7274	\N	\\x7b226f6b223a20747275657d
\.


--
-- Data for Name: attempts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.attempts (subject, host, receipt, attempt, expires, in_flight) FROM stdin;
key:lost	pay.example.com	01a2ca312adf23afc35bbd394ab9282cddb024ededaf	{"fingerprint":"92e0f5c16bd412478e3ed380cc3a8600fb18236e1e24be3e6e217dafa747e115","receipt":"01a2ca312adf23afc35bbd394ab9282cddb024ededaf","expires":2114048549609,"status":null}	2114048549609	\N
key:answered	pay.example.com	01a2ca312af168d169a4b0f6051b56febfe44942089a	{"fingerprint":"7cd5fe517270872ca5901dae100101a3d94a4e9533a8a6905038ddae96424e5e","receipt":"01a2ca312af168d169a4b0f6051b56febfe44942089a","expires":2114048549623,"status":200}	2114048549623	\N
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
run:cleared	\\x92b8848a41c97187c98ea80e93b64153409b4025b1dcc33898110f07c882e508	{"id":"92b8848a41c97187c98ea80e93b64153409b4025b1dcc33898110f07c882e508","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"cleared"},"expires":4952288577000,"profile":{"agent":"billing","session":"talk"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiJiOTY2NjRjN2IwOGI4ODcxYTVjZmVjZTAiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJjbGVhcmVkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6InRhbGsifQ.F9gdt77ICIOElZ6Rt03PLXveuaANcBGLhPGR7W3rZk4JW-t9yEL8LylFEkUB0SiMZwEhx6CZ05O78D5f7gqYAA
run:cleared	\\xde24759f0e2b8468250b88b54e35249649b79c98854eea27a73a0f975c805cc6	{"id":"de24759f0e2b8468250b88b54e35249649b79c98854eea27a73a0f975c805cc6","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"allow","scope":{"run":"cleared"},"expires":4952288577000}	4952288577000	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiJiNjEwNDQyMjdlMDViOThjM2RiNTY1MDEiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJjbGVhcmVkIn0.yf0xcQ97pH40L-Qmhe7P4c13LDa5hggj4B53-U9iuG9znnhXVtwdfi0OoOh7pTZrTiTpq4UMZW8VDfmzYIn8DA
run:denied	\\x3eb882937de12a6b5976fc1186df8ced012f1c4189ece108147d7f118780b08b	{"id":"3eb882937de12a6b5976fc1186df8ced012f1c4189ece108147d7f118780b08b","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"denied"},"expires":4952288577000,"profile":{"agent":"billing","session":"talk"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiIwNTA0YjgyYzVmMzZlYmNhYmRiM2E4OWYiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJkZW5pZWQiLCJhZ2VudCI6ImJpbGxpbmciLCJzZXNzaW9uIjoidGFsayJ9.o3nPrIt1f0K1c037koLURLsKEutXW4SWiIeU34Fes7us-o57O4MGUBANpO1cXC1d4xNfHCc9RD8QXb8mn5vMCA
run:denied	\\x46be346648d3372a150f87c09266341d5a638b2fb27ee50e0a03ce2ffafba90c	{"id":"46be346648d3372a150f87c09266341d5a638b2fb27ee50e0a03ce2ffafba90c","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"allow","scope":{"run":"denied"},"expires":4952288577000}	4952288577000	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiJlZDM4ZjRmZmQ5YzVjNmRkODJjNGFhODEiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJkZW5pZWQifQ.GK3nyaFD62N-35axuHArJlXnsofLCA0syf32QPcILKfEmBxOupmW1EzFiLIlp9TPbA7IaJc25eBT3In_7mM5CQ
run:ended	\\xfb76c03df929f2678dc49a004be7d7786201a5e8ba1087a2364d95c8023d6a42	{"id":"fb76c03df929f2678dc49a004be7d7786201a5e8ba1087a2364d95c8023d6a42","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"ended"},"expires":4952288577000,"profile":{"agent":"billing","session":"talk"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiI5NjMwYWVhN2QyZDE1MTk5OTIwZTgzNWMiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJlbmRlZCIsImFnZW50IjoiYmlsbGluZyIsInNlc3Npb24iOiJ0YWxrIn0.qCMO9MmwkiWk-_Q09bNU-TP0AV6y7KGw3QZR79eNbAzQDE8HWjoCZ7tKSWj9RSvSW93NMqcH6RSGMqT-5ePdBQ
run:ended	\\x9539e1c961c5ea7edfbab12a1606268c9e47bc4576df79ceabe9e5ed68644d02	{"id":"9539e1c961c5ea7edfbab12a1606268c9e47bc4576df79ceabe9e5ed68644d02","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"allow","scope":{"run":"ended"},"expires":4952288577000}	4952288577000	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiI1MmEyNGRiZDBmZmI4MmMxN2U0OGEzMTciLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJlbmRlZCJ9.MFNJfP71EzvnRXVvmIF8LQIxsk3hOxyS-SdzhWM7NNfCRbZssPqxBuYCraTor_WMFmlBfDcOar9rOBwz7sUMDg
run:spender	\\xb2834b3d0dd3205e597aa0fdb14310205c9ab4b2b287977dfb8fd69ed861ee0b	{"id":"b2834b3d0dd3205e597aa0fdb14310205c9ab4b2b287977dfb8fd69ed861ee0b","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"spender"},"expires":4952288577000,"profile":{"agent":"billing","session":"talk"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiJiYTNlYjMwOTk3MzJjYTJhYTFiOTkzOGQiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJzcGVuZGVyIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6InRhbGsifQ.uTUEcJQLup9vAo22MQ3i7LtbcmCuzYz-0OvId1VdopWeBgNTIH3lHSNjkSnrv9arYdUX66p635uNgPf-fjSwDQ
run:spender	\\xcef59b8546e1e63e3d57c88edc8e1b4a986a0a1419e619697693d6afcfda476a	{"id":"cef59b8546e1e63e3d57c88edc8e1b4a986a0a1419e619697693d6afcfda476a","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"allow","scope":{"run":"spender"},"expires":4952288577000}	4952288577000	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiJjZDBhMjcxMTRlOWIwMGE2NjEwZTM3YWEiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJzcGVuZGVyIn0.sXud5Se8h09vMi4VuRM5uM8IuqoFSfzHPz55mj-n9YkIZc6mPWqENDZjV2nZMrikEE1ZLoDaz2bCCfHzCXc-Dw
run:halted	\\xa004da25c3db3e6ac8eb68a104dfa3c11ab0dbc93a0b24b6d6ef9a6b193c8d4d	{"id":"a004da25c3db3e6ac8eb68a104dfa3c11ab0dbc93a0b24b6d6ef9a6b193c8d4d","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"halted"},"expires":4952288577000,"profile":{"agent":"faq","session":"talk"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiJiMjZiNWI4NTdhNDhjMWM4NGNmMDBhMzMiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJoYWx0ZWQiLCJhZ2VudCI6ImZhcSIsInNlc3Npb24iOiJ0YWxrIn0.8ZEqbodHATuSTAv2K2brM9zwfM3AFilEgsGYbkUMKB_ZSPWNfd4a6BsVJME_0IBnlz4MFekb5cmgEDENLXYFDg
run:halted	\\xc668dd48981fcff3180e29d95810def502ba35bb487f33c94c347f433b75c91f	{"id":"c668dd48981fcff3180e29d95810def502ba35bb487f33c94c347f433b75c91f","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"allow","scope":{"run":"halted"},"expires":4952288577000}	4952288577000	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiIxODVmMzIxNmQzMTViZTZhNzY4MzQxMTciLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJoYWx0ZWQifQ.sBWhlmpEngBlT_ox1e0oI9cpspEP_WQB-CI5gh96W_S-tSrO_KbiE-f2MCk3K_qczFLSQ-a8wEyCNOV6wFT5AQ
run:keyed	\\x3541ef92583cbd250674f76a51dec2a9ba807d6d26f49fb22f57b81705ecb521	{"id":"3541ef92583cbd250674f76a51dec2a9ba807d6d26f49fb22f57b81705ecb521","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"keyed"},"expires":4952288577000,"profile":{"agent":"billing","session":"talk"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiIyNTY3MDU0NTBjNmQzZDI5OWVhZGUyMTUiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJrZXllZCIsImFnZW50IjoiYmlsbGluZyIsInNlc3Npb24iOiJ0YWxrIn0.Rrr7R0bo96yXciV-RxJmd-41heKIE58DuKJc-hju7H-BsgOTF2du5eAHJ-KtDJNgNN6rgb6ClD8Ynh35ew7WBw
run:keyed	\\x63e666d5695425c863d47e64dcda2b957cb357a52b91024df6d8948a3a538470	{"id":"63e666d5695425c863d47e64dcda2b957cb357a52b91024df6d8948a3a538470","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"allow","scope":{"run":"keyed"},"expires":4952288577000}	4952288577000	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiJkMjIxNWZkMDU4MzEzZWZiNjc2YTRlMGEiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJrZXllZCJ9._IbJDMPYQgGYOXiu8aPZ0jq2FJmc4dXm4V77PC9KyUu6TTGD447-jACDRzkZBBcwPArRqK5paogsTW6joX_SCQ
run:denied	\\xebce81491d6d4db56d3ea5ebf96dcb9a51b48dfb8f23fe6872163e2a905f5639	{"id":"ebce81491d6d4db56d3ea5ebf96dcb9a51b48dfb8f23fe6872163e2a905f5639","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"deny","scope":{"run":"denied"},"expires":4952288577000,"reason":"Not this one."}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiI4MTlmMTQzNGZjNTE2ZDRmOTZlMjliYTEiLCJ2ZXJkaWN0IjoiZGVueSIsInJ1biI6ImRlbmllZCIsInJlYXNvbiI6Ik5vdCB0aGlzIG9uZS4ifQ.SYlpSMjtJTSvmS_r-3anh7ZDN3EHdmJ3aUc0IQoU206-VDUwoW-hMby75JLrO42euhOd7muyLlvKoPDwCVXXBg
run:ended	\\x5bf76ed97e4c5259d084630b1bb2fbed1771d43e68cb58e35b1248c21403a4ee	{"id":"5bf76ed97e4c5259d084630b1bb2fbed1771d43e68cb58e35b1248c21403a4ee","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"end","scope":{"run":"ended"},"expires":4952288577000}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiIwYThiY2UyOGJmMmI2NzViNmY2NTQwNWYiLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoiZW5kZWQifQ.4_dETIT2m473MN1EVQ3Jl_N0Q53UuUqDPyCL1P0y-6XbOXLVSZ3iKe40RaCQF8r3r9wbQvd-p0tPQUXeGrptCw
run:child	\\x1af1ad89230145153965a97e7336727174687338d59e4b67a0f40bd7b0bfec9b	{"id":"1af1ad89230145153965a97e7336727174687338d59e4b67a0f40bd7b0bfec9b","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"child"},"expires":4952288577000,"profile":{"agent":"refunds","parent":"cleared"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiI2MmQyOWJiNzU3MWZiYWFiZWVjNDAwNjMiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJjaGlsZCIsImFnZW50IjoicmVmdW5kcyIsInBhcmVudCI6ImNsZWFyZWQifQ.dOD82oCgGg9XRldAftVd71zhgd5KezrZZ7JrREQYVn3MCbGIlLdH8MAw-VpQbl03Z-lO2-u3Ts3JyAcpuisyAw
run:child	\\xf3280ee0c0d601b4a3fbb330528b0350df6c880c1a7a9c7acb34bb5f14ee2b78	{"id":"f3280ee0c0d601b4a3fbb330528b0350df6c880c1a7a9c7acb34bb5f14ee2b78","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"allow","scope":{"run":"child"},"expires":4952288577000}	4952288577000	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiJhYTkwYTliOGI4ODRlNjViNjEyZDMxNWMiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJjaGlsZCJ9.3kshcJtBSQcx2EfxN5BztkHcgyrw-VW-TPZJpe1UC3C0SQJHCv6Eb9QmEi2fyRBNjxmNxp5IRoAijMIuFl_ODw
run:spent	\\x043d1ab311e5b7c93210bf906f4058c9f870dd6adb28142f5155604c157cf839	{"id":"043d1ab311e5b7c93210bf906f4058c9f870dd6adb28142f5155604c157cf839","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"spent"},"expires":4952288579000,"profile":{"agent":"billing"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0OSwiZXhwIjo0OTUyMjg4NTQ5LCJqdGkiOiIxZjhiNWFjOTY1YTM0YjNhY2VmYmY2NzMiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJzcGVudCIsImFnZW50IjoiYmlsbGluZyJ9.b1KRnvB9Vs3tg6_hA6hHhM-FZpkWq74ZxoyweoW9bc3HejcwbgpcsiUULVCFQUpgtX0Wl6_q3qfJTxISOO33Dw
run:unspent	\\x77a129b0d92ebb61fd9b3adb7e27ee3d6697af340393e3e1e2875e9549bb8e32	{"id":"77a129b0d92ebb61fd9b3adb7e27ee3d6697af340393e3e1e2875e9549bb8e32","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"unspent"},"expires":4952288579000,"profile":{"agent":"billing"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0OSwiZXhwIjo0OTUyMjg4NTQ5LCJqdGkiOiJmN2ZjNjhjY2NlYzI3MWIyZWJlYjVlZmEiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJ1bnNwZW50IiwiYWdlbnQiOiJiaWxsaW5nIn0.NJvRT6Nc5qW8qa5_cEvJRjmCHqKLjP5mph-sGCAEYzQDfY2z-ucwhVMnIUuEdQiDHmADYaONi38o4m3tEUgdAA
request:b29ae96a37cab4e7d9067637ab53fe53bc1a2b86cd5f89c53cf5e6aa0f1a6a3e	\\x071a7b88bf99d41751c3a29631dff928d91fa791afff7533b5b59d2832dc3e73	{"id":"071a7b88bf99d41751c3a29631dff928d91fa791afff7533b5b59d2832dc3e73","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"allow","scope":{"run":"unspent","request":"b29ae96a37cab4e7d9067637ab53fe53bc1a2b86cd5f89c53cf5e6aa0f1a6a3e"},"expires":4952288579000}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0OSwiZXhwIjo0OTUyMjg4NTQ5LCJqdGkiOiIwNTE1Y2U4YzljMTg0ZGNkZjA5ZTViNDQiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJ1bnNwZW50IiwicmVxdWVzdCI6ImIyOWFlOTZhMzdjYWI0ZTdkOTA2NzYzN2FiNTNmZTUzYmMxYTJiODZjZDVmODljNTNjZjVlNmFhMGYxYTZhM2UifQ.SZBcLKnTiZHMTgdcBoduuvHUssv7hsR_beeM-VTZyOu-1dyXNHX5wFHSi0zB-KZrEn4uB2ryYsadJ1l0pPpGDQ
request:63dfacc5ef7b52d2c10dc785343b3af8373483b156fdab0d3e0589658c2918b4	\\x136294fb85d8bb9bf2375f36e8dd06e60028c491c0f0f4d3f5c9dcd2d26bc506	{"id":"136294fb85d8bb9bf2375f36e8dd06e60028c491c0f0f4d3f5c9dcd2d26bc506","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"allow","scope":{"run":"spent","request":"63dfacc5ef7b52d2c10dc785343b3af8373483b156fdab0d3e0589658c2918b4"},"expires":4952288579000}	\N	{"request":"63dfacc5ef7b52d2c10dc785343b3af8373483b156fdab0d3e0589658c2918b4","key":null,"until":2114048549592}	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0OSwiZXhwIjo0OTUyMjg4NTQ5LCJqdGkiOiIxOWMwZWYzOTVkMjI2ZDk3YmRkNDcwYzMiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJzcGVudCIsInJlcXVlc3QiOiI2M2RmYWNjNWVmN2I1MmQyYzEwZGM3ODUzNDNiM2FmODM3MzQ4M2IxNTZmZGFiMGQzZTA1ODk2NThjMjkxOGI0In0.jOT0NGD6Mo5nDke0cm2Iz6-rdUmG9X82iJYlfM5dVfFCoMQfVTCRWbgiIJb-oLX6fXFTzycXmPO_PGwOqdXOBw
run:next	\\xa6a7e569854e252f7655697cdba1a39ca82646238a55db7096c43022d1c05900	{"id":"a6a7e569854e252f7655697cdba1a39ca82646238a55db7096c43022d1c05900","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"next"},"expires":4952288580000,"profile":{"agent":"billing","user":"ada","session":"chat"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MCwiZXhwIjo0OTUyMjg4NTUwLCJqdGkiOiJmNTY5OTAxZTlmNjMxY2FlNjY4ZDNlMmEiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJuZXh0IiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.GJBU9tp-cJS0lQUNFli9kc7DwgJXXXmA-5gcJBA_-RqXDumNip3l_lhQaXzVNejzuBUIh5DwAxw0InI_SiFiDQ
run:later	\\x6a608e5930d0c7864a91308696f73d9afd2db9bfe60d791899e7fc310af1b23d	{"id":"6a608e5930d0c7864a91308696f73d9afd2db9bfe60d791899e7fc310af1b23d","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"later"},"expires":4952288580000,"profile":{"agent":"billing","user":"ada","session":"chat"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MCwiZXhwIjo0OTUyMjg4NTUwLCJqdGkiOiI3MDkxODFlNzc4NTMwYmVkYzA0YTJkMWIiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJsYXRlciIsImFnZW50IjoiYmlsbGluZyIsInNlc3Npb24iOiJjaGF0IiwidXNlciI6ImFkYSJ9.BU_fBtobS7JJOQU--KCw0om8xr5_B3W2bYkMbNMmnzN3oBo_hQBoum8UiteNy0qED229YIkRq_SmHscP0OabCA
run:unanswered	\\xa6956591e7fec5584bbe11074b606307040ab1425f93fec2849d5894b26e7da7	{"id":"a6956591e7fec5584bbe11074b606307040ab1425f93fec2849d5894b26e7da7","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"unanswered"},"expires":4952288580000,"profile":{"agent":"billing","user":"ada","session":"chat"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MCwiZXhwIjo0OTUyMjg4NTUwLCJqdGkiOiIzMzA2M2IwYWJmNzJlODUzNmI3MGI1ZDkiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJ1bmFuc3dlcmVkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.qvg_SJTNVxv3XVoOvGFtzdZnWYCtCjAVZQQJ7vPkqB9cBSoIWqafTyum7qOknzTmKEuH87G3gzOXDYoOYShaDQ
run:unanswered	\\x6bdc153a45d2c50dfc94fd5c7e7bfa1812da3d12d31e5cd447af4e7f6caa4b20	{"id":"6bdc153a45d2c50dfc94fd5c7e7bfa1812da3d12d31e5cd447af4e7f6caa4b20","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"end","scope":{"run":"unanswered"},"expires":4952288580000}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MCwiZXhwIjo0OTUyMjg4NTUwLCJqdGkiOiIxODcxMTM0ZTgzZjAzYzNiMGFlYmJmNTEiLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoidW5hbnN3ZXJlZCJ9.bwZNkVQEth1Ro3KRb9YOW6G0FxZ3PiNgRo-FMRdZ64iFY8zwVBN4-TN5v_1XzY738JK86qJ-vonlc9uReGzLAA
run:half-approved	\\xc4c9a9c0535c40882d1103914189ba1f336269b0c61339e66a26a35b61871347	{"id":"c4c9a9c0535c40882d1103914189ba1f336269b0c61339e66a26a35b61871347","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"half-approved"},"expires":4952288580000,"profile":{"agent":"billing","user":"ada","session":"chat"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MCwiZXhwIjo0OTUyMjg4NTUwLCJqdGkiOiJhN2YzZWZhMTEwYmY3ZmZiMWEyYzMzMGIiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJoYWxmLWFwcHJvdmVkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.Ba26rLSDsdDfYv0inOEEs8vJOasz3jO_DTnhBrU1NFmZp_Effvcyfpt_QdOSC_W1j4EjTxL37TjigimXwmESAQ
request:f19993b2c6deae75a9041292706fc091fb1ca8378e84bd2aa1e52f2f8c0b1498	\\x9dfa0f9ee3dd987292ab368de6a94fc75d342dcd86a574aa7e6c7e1fcaf687d8	{"id":"9dfa0f9ee3dd987292ab368de6a94fc75d342dcd86a574aa7e6c7e1fcaf687d8","guardrail":"treasury","signer":"0da887c49bd2852791433bed8e7a46ee446f1fcfef2a1fa52e3ae3b257fa4395","verdict":"allow","scope":{"request":"f19993b2c6deae75a9041292706fc091fb1ca8378e84bd2aa1e52f2f8c0b1498"},"expires":1798692180000,"reason":"It matches the order.","operator":{"name":"controller"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MCwiZXhwIjoxNzk4NjkyMTUwLCJqdGkiOiJiN2VjNWVjY2I3MjRiNmVhOWVkNjUyZjcyOWE1MTk0YSIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiJmMTk5OTNiMmM2ZGVhZTc1YTkwNDEyOTI3MDZmYzA5MWZiMWNhODM3OGU4NGJkMmFhMWU1MmYyZjhjMGIxNDk4IiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiY29udHJvbGxlciJ9.hDaT_nX-Pq0n8p9JnbaymF_-YEP73Pq86he9n-Te6fVTRGHW4OyvCEekxSgIyl2LJtuu_x5Mulkt40IyC-2zBQ
run:half-approved	\\xca102895f0f38d8173175efcea28a0cad39826f8bc3acddee803c6dd65fdfc7a	{"id":"ca102895f0f38d8173175efcea28a0cad39826f8bc3acddee803c6dd65fdfc7a","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"end","scope":{"run":"half-approved"},"expires":4952288580000}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MCwiZXhwIjo0OTUyMjg4NTUwLCJqdGkiOiJhMzNmZWIzYTY5NWZkOTA4ZDcyYzZlYTAiLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoiaGFsZi1hcHByb3ZlZCJ9.TUlVUlHjIWvA4Lp-cYEN3kFalb6XWUDR_ZTUxAhulRKWEj7yvqYm8P-QMeMO-DqhpFqiYgAyQERqclFEV2FmAg
run:approved	\\x44abf244dfedfb824987fb4bb62e2ba1cfa4e72a61191ec08937516bf1246629	{"id":"44abf244dfedfb824987fb4bb62e2ba1cfa4e72a61191ec08937516bf1246629","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"approved"},"expires":4952288580000,"profile":{"agent":"billing","user":"ada","session":"chat"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MCwiZXhwIjo0OTUyMjg4NTUwLCJqdGkiOiI0NTQ5NzNjZWYyOTAxZmM2YTZhZTczZDciLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJhcHByb3ZlZCIsImFnZW50IjoiYmlsbGluZyIsInNlc3Npb24iOiJjaGF0IiwidXNlciI6ImFkYSJ9.t1jxY16OXBp9MfGj31HErO-t1p42VCpUl5Yip3jXA1Bye-NFIDgcmMg4jaIfSZjPf5T52Iv34zFGq8Z0TGbICQ
request:b1566d9a4911fa8a89be9fb785e469d56686af204760546c1254b2555307d1be	\\x213b010dd92a624f0955a624b8bd11a5a0759ba87ae9ca8fb748f63d945bbaa6	{"id":"213b010dd92a624f0955a624b8bd11a5a0759ba87ae9ca8fb748f63d945bbaa6","guardrail":"treasury","signer":"0da887c49bd2852791433bed8e7a46ee446f1fcfef2a1fa52e3ae3b257fa4395","verdict":"allow","scope":{"request":"b1566d9a4911fa8a89be9fb785e469d56686af204760546c1254b2555307d1be"},"expires":1798692180000,"reason":"It matches the order.","operator":{"name":"controller"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MCwiZXhwIjoxNzk4NjkyMTUwLCJqdGkiOiI5YzA2ZDUwMDM1YzhhNjg1MTNkMDUyMjk2YjZjMDQxOSIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiJiMTU2NmQ5YTQ5MTFmYThhODliZTlmYjc4NWU0NjlkNTY2ODZhZjIwNDc2MDU0NmMxMjU0YjI1NTUzMDdkMWJlIiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiY29udHJvbGxlciJ9.8sPg_c5InduzQxhLg78IaDvpPcseP7sGYoIuuGA5n0nppd_YMW-LdDgmHQMryWo59uCXd-vecP8r1HxWQR-XDg
request:b1566d9a4911fa8a89be9fb785e469d56686af204760546c1254b2555307d1be	\\xd711822d55eef954c68a7d1943c6c3c4d12ca70bd631dfc01bf5154a85f59406	{"id":"d711822d55eef954c68a7d1943c6c3c4d12ca70bd631dfc01bf5154a85f59406","guardrail":"treasury","signer":"f957cf3c840c21dd09bdc143a72c9e64f83d8a4335a885970279ed9c8eadf659","verdict":"allow","scope":{"request":"b1566d9a4911fa8a89be9fb785e469d56686af204760546c1254b2555307d1be"},"expires":1798692181000,"reason":"It matches the order.","operator":{"name":"deputy"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjoxNzk4NjkyMTUxLCJqdGkiOiIzNjhiYTE0YTMzZGU2MzI4YmRjODhkNjM2MjdhNDY5YSIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiJiMTU2NmQ5YTQ5MTFmYThhODliZTlmYjc4NWU0NjlkNTY2ODZhZjIwNDc2MDU0NmMxMjU0YjI1NTUzMDdkMWJlIiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiZGVwdXR5In0.qel-bzGjqlG2LgFkFdzfdy8egT7f3yXGo8GaQjE_jnaEpiYJL1vpijqZIJMTlEqwFu6aTCMCQY1plaLG-urYBw
run:approved	\\x0fb67f273b6331267b3c44d7365180ebaa903485652c9b7b30eb4f56aa26c8a5	{"id":"0fb67f273b6331267b3c44d7365180ebaa903485652c9b7b30eb4f56aa26c8a5","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"end","scope":{"run":"approved"},"expires":4952288581000}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiI4M2RiY2NmYjBhYzg0M2E1MWY4MmU1YTQiLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoiYXBwcm92ZWQifQ.didY_Q7QZbVY9aIQho1QV31koiq3J3rItoAJ6I978bUg6pPdV1bOgDPCrH0Nr7xJ3KCSaXkq5NOYHV3t25NhCQ
run:used	\\xb824fe1b7ab6669c152daf994050bc2bc542fde05ef2399339ba9501acb28ded	{"id":"b824fe1b7ab6669c152daf994050bc2bc542fde05ef2399339ba9501acb28ded","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"used"},"expires":4952288581000,"profile":{"agent":"billing","user":"ada","session":"chat"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiJjNTBiYTgzZjMyZjVmNDEwNDQ2OGFiMjYiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJ1c2VkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.9-gAD8wZ1j-Kz3pQMd23NiJXOaBv-x-_j-laZX7pbnxSzSkPP9opo81dcbEDgiY8NekuZYZh8PPsTvzcT6c5Dg
run:used	\\x1068708095cfe529b8dc685fe528e316b959675b252efae7e551f4d2ecc41291	{"id":"1068708095cfe529b8dc685fe528e316b959675b252efae7e551f4d2ecc41291","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"end","scope":{"run":"used"},"expires":4952288581000}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiI3NGJjMDhlY2Q3Mjc4NjY1NWNjZjg1YTQiLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoidXNlZCJ9.hLPH0VKDQP4PQec80uotI6t-0fYfwGHLFl6LubyohjHz0FDNHRgwwn0BEWYKKPRaTbowrR91KGZGksKk0q13Ag
request:387f0beff1f2e1f75e0c67734d237d44f5415a72ff20f8423c9e3c8d99c49485	\\xbb90ece11296d3f55d7be75e7617e63c92433262de0ad762ba173725d777b9df	{"id":"bb90ece11296d3f55d7be75e7617e63c92433262de0ad762ba173725d777b9df","guardrail":"treasury","signer":"f957cf3c840c21dd09bdc143a72c9e64f83d8a4335a885970279ed9c8eadf659","verdict":"allow","scope":{"request":"387f0beff1f2e1f75e0c67734d237d44f5415a72ff20f8423c9e3c8d99c49485"},"expires":1798692181000,"reason":"It matches the order.","operator":{"name":"deputy"}}	\N	{"request":"9c4ef73c10cfc6c749f19fdd5a1eb8a90f747b83a49792bc03d48b3961fcc900","key":null,"until":2114048551184}	1	eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjoxNzk4NjkyMTUxLCJqdGkiOiIzYWUzNWM2NzcxZjQ3MzlhMmY5ODljZDE2Y2MxMjFjYyIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiIzODdmMGJlZmYxZjJlMWY3NWUwYzY3NzM0ZDIzN2Q0NGY1NDE1YTcyZmYyMGY4NDIzYzllM2M4ZDk5YzQ5NDg1IiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiZGVwdXR5In0.Y3BB52bfI6YQKfoAkpMy8dFB5fZF91r27mS_w79Ha0IHzMFjeC08tjUis2ZmUfQOknFVzUzbbwJ8rMnuQKIMDw
request:387f0beff1f2e1f75e0c67734d237d44f5415a72ff20f8423c9e3c8d99c49485	\\xc4feb241137ebfd6d3ff2a9f5ee19fe95b4e5a133f9c0e4728a5933095065049	{"id":"c4feb241137ebfd6d3ff2a9f5ee19fe95b4e5a133f9c0e4728a5933095065049","guardrail":"treasury","signer":"0da887c49bd2852791433bed8e7a46ee446f1fcfef2a1fa52e3ae3b257fa4395","verdict":"allow","scope":{"request":"387f0beff1f2e1f75e0c67734d237d44f5415a72ff20f8423c9e3c8d99c49485"},"expires":1798692181000,"reason":"It matches the order.","operator":{"name":"controller"}}	\N	{"request":"9c4ef73c10cfc6c749f19fdd5a1eb8a90f747b83a49792bc03d48b3961fcc900","key":null,"until":2114048551184}	1	eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjoxNzk4NjkyMTUxLCJqdGkiOiJlYmM1YmE4MGFiYzljYjkwMGM0ZGUzMzY4OWI1NzIzMiIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiIzODdmMGJlZmYxZjJlMWY3NWUwYzY3NzM0ZDIzN2Q0NGY1NDE1YTcyZmYyMGY4NDIzYzllM2M4ZDk5YzQ5NDg1IiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiY29udHJvbGxlciJ9.0vTWsN8wOb3_6yJEnCFAjcn5oy5YXYGUc2guXPuvJyYTVp6izg8BR5dPDIXeYtEeQiDv41GHYAQOTvQ5y_x0Aw
run:revoked	\\xf65ae185ac618f28db1922eecd309888fc6834611cee6940fc89e556e794e8bd	{"id":"f65ae185ac618f28db1922eecd309888fc6834611cee6940fc89e556e794e8bd","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"revoked"},"expires":4952288581000,"profile":{"agent":"billing","user":"ada","session":"chat"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiIzZWRhNDkzNzU0Njg2YWI4YTM1MDNmNWIiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJyZXZva2VkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.LRLiWgO0BMyYRlwvQdLUywCSngAeuT15jgclTSnoA9Epa3Z6L78pnN9qJTedhFn2RyEC3k7vp2uJDoZdQN6PAQ
run:revoked	\\x38e74aff0da216fd6aaa91c4e00efb7136957a8bce3c844aa1b2f0ffbf387d5c	{"id":"38e74aff0da216fd6aaa91c4e00efb7136957a8bce3c844aa1b2f0ffbf387d5c","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"deny","scope":{"run":"revoked"},"expires":4952288581000}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiI1OWZkZjQwM2VhMjc1NDIwNjgxNzQ3N2YiLCJ2ZXJkaWN0IjoiZGVueSIsInJ1biI6InJldm9rZWQifQ.5t5d2DXCZRv8iEkgfKC0yr_j_XJPaYTOpgFRoncicGZGhSyoJzwsvKXP7ijAkW3QlpAvqx2yaZMC-AAJ7NKPDA
request:c4c91bf25385b6c8c433f7307e61ff2f483752fc9a1ed64e45e84a809ee4e0f3	\\x33cc3dd6260c8f6f3db86867c50164e6808905510abbf80d2f36622e960e7511	{"id":"33cc3dd6260c8f6f3db86867c50164e6808905510abbf80d2f36622e960e7511","guardrail":"treasury","signer":"0da887c49bd2852791433bed8e7a46ee446f1fcfef2a1fa52e3ae3b257fa4395","verdict":"allow","scope":{"request":"c4c91bf25385b6c8c433f7307e61ff2f483752fc9a1ed64e45e84a809ee4e0f3"},"expires":1798692181000,"reason":"It matches the order.","operator":{"name":"controller"}}	\N	{"request":null,"key":null}	1	eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjoxNzk4NjkyMTUxLCJqdGkiOiJjZjZkN2I2MjA3OTllOGYzMWJiZWQ3Y2M2NDE5YTk1MCIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiJjNGM5MWJmMjUzODViNmM4YzQzM2Y3MzA3ZTYxZmYyZjQ4Mzc1MmZjOWExZWQ2NGU0NWU4NGE4MDllZTRlMGYzIiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiY29udHJvbGxlciJ9.Km6uPxzcvw0E-He3PfETIe1voVG3s4KHsJsiQjy6fBQPh4V_h9rILKpu9su3ZDtO5zSAUN8fC01rt3OIpfjwCg
request:c4c91bf25385b6c8c433f7307e61ff2f483752fc9a1ed64e45e84a809ee4e0f3	\\xb1185b54c1aa3cf21abb93f5ad01b7e61a31f6b211dd70a87f2096276e4bd766	{"id":"b1185b54c1aa3cf21abb93f5ad01b7e61a31f6b211dd70a87f2096276e4bd766","guardrail":"treasury","signer":"f957cf3c840c21dd09bdc143a72c9e64f83d8a4335a885970279ed9c8eadf659","verdict":"allow","scope":{"request":"c4c91bf25385b6c8c433f7307e61ff2f483752fc9a1ed64e45e84a809ee4e0f3"},"expires":1798692181000,"reason":"It matches the order.","operator":{"name":"deputy"}}	\N	{"request":null,"key":null}	1	eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjoxNzk4NjkyMTUxLCJqdGkiOiJmYTExNzIwZGY5NjVhNjAyNWJmNGM4OGFhOWYyMjkxOCIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiJjNGM5MWJmMjUzODViNmM4YzQzM2Y3MzA3ZTYxZmYyZjQ4Mzc1MmZjOWExZWQ2NGU0NWU4NGE4MDllZTRlMGYzIiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiZGVwdXR5In0.4BWo3Vjp50dgwFd2KaaHo0fLjD7TOXRPzPfBk9fCHBVFHFj7GcJbHj9WGpviFC9642lbMIe2JR_ARIRf6fdYAw
run:refused	\\x52807b5fdd915adf38698fefddaee37d8694b040c8062762df39f187daa24280	{"id":"52807b5fdd915adf38698fefddaee37d8694b040c8062762df39f187daa24280","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"refused"},"expires":4952288581000,"profile":{"agent":"billing","user":"ada","session":"chat"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiIyODkyZmU2NzVmOGI5ZjE5YzllZThmYjAiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJyZWZ1c2VkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.S1Po7VqWEXTY-5wpwDukn5GgVJHJzEjGwSlzXScaemrKlQR19h4X_o8vqDwiqxxHl4b0hhTwu-tgQtZF0DWBDg
run:refused	\\xc66e1039f9b2d693cf311da6c5498c56075b03d3f73b9bb5d48f08a5ca3bfaa5	{"id":"c66e1039f9b2d693cf311da6c5498c56075b03d3f73b9bb5d48f08a5ca3bfaa5","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"end","scope":{"run":"refused"},"expires":4952288581000}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiI3MGI3Y2RjMjQ1NjNiZGNmMmM1YmYyMTAiLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoicmVmdXNlZCJ9.Y7vtlbfhyCx2cDsmrVwN6UE3ds7gxlfAefXJIKQ5FwV4hNuPTqG_qDdZleQ1sZ9eMn48caiZA0bP1MHy_7ayAA
request:82c51ee71acef0db3c51907e2233a72d37687ff26c608109674271936a43c200	\\x4c009007961f7499f883785b2ec597fd874d967b041d673a9476098b57b12c56	{"id":"4c009007961f7499f883785b2ec597fd874d967b041d673a9476098b57b12c56","guardrail":"treasury","signer":"f957cf3c840c21dd09bdc143a72c9e64f83d8a4335a885970279ed9c8eadf659","verdict":"deny","scope":{"run":"refused","request":"82c51ee71acef0db3c51907e2233a72d37687ff26c608109674271936a43c200"},"expires":1798692181000,"reason":"No such order.","operator":{"name":"deputy"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjoxNzk4NjkyMTUxLCJqdGkiOiJlOWUyNTA1M2EyNTllMmQ0OTkyMDI5Mzk2M2Q2YjQ1OSIsInZlcmRpY3QiOiJkZW55IiwicnVuIjoicmVmdXNlZCIsInJlcXVlc3QiOiI4MmM1MWVlNzFhY2VmMGRiM2M1MTkwN2UyMjMzYTcyZDM3Njg3ZmYyNmM2MDgxMDk2NzQyNzE5MzZhNDNjMjAwIiwicmVhc29uIjoiTm8gc3VjaCBvcmRlci4iLCJzdWIiOiJkZXB1dHkifQ.2uV90-Ndy1xZQQOpY0pNuqfmFZXPun4dMDUAdNmYyVRu9HhJ_u2hLzLwhlh96orlb_QU7aH_sDFOU4mZcPOEBQ
request:149eefafc9b669f1435438e04a4a625785a88c5286d23bfe94f39792f64d9d1c	\\x8ff387bd4afd682a23277fc169b96599dcfcfaed20a476d43269d5817656f375	{"id":"8ff387bd4afd682a23277fc169b96599dcfcfaed20a476d43269d5817656f375","guardrail":"treasury","signer":"f957cf3c840c21dd09bdc143a72c9e64f83d8a4335a885970279ed9c8eadf659","verdict":"deny","scope":{"request":"149eefafc9b669f1435438e04a4a625785a88c5286d23bfe94f39792f64d9d1c"},"expires":1798692181000,"reason":"No such order.","operator":{"name":"deputy"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjoxNzk4NjkyMTUxLCJqdGkiOiI1OTYwZmM2ZmU3Y2VlYTRkMzA1MjAyMzE1NzFjNTNmNyIsInZlcmRpY3QiOiJkZW55IiwicmVxdWVzdCI6IjE0OWVlZmFmYzliNjY5ZjE0MzU0MzhlMDRhNGE2MjU3ODVhODhjNTI4NmQyM2JmZTk0ZjM5NzkyZjY0ZDlkMWMiLCJyZWFzb24iOiJObyBzdWNoIG9yZGVyLiIsInN1YiI6ImRlcHV0eSJ9.XG_7dLVsHYypEviEvBdMzwKnIR9G8jCFGILUwwtyeMhu_TwsCwa2fvqZCrLEeQBEfOKSwhhbFrO2uW-3IBZUDA
run:reader	\\xa470249a0d93e70df5cfdcba20bb2ac724047ea0f5df12f496f067a985f64c26	{"id":"a470249a0d93e70df5cfdcba20bb2ac724047ea0f5df12f496f067a985f64c26","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"reader"},"expires":4952288581000,"profile":{"agent":"billing","session":"research"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiJlOTJmNmEwYmMzNTU0YjQ1ZjI3ZmRjYjMiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJyZWFkZXIiLCJhZ2VudCI6ImJpbGxpbmciLCJzZXNzaW9uIjoicmVzZWFyY2gifQ.4sfUw3z6EP7TfJ7eRlWKWimZWv5LcixTLh1ZOXUGE6OE_xiiFINjjrEB1591bvTFkCxpJIHcj8qDBMp06i8WBw
run:writer	\\xb0ed0ddd7d2d16fb66fe05b9355c7147d7ffee97ff4c88f6842d2afb3664695d	{"id":"b0ed0ddd7d2d16fb66fe05b9355c7147d7ffee97ff4c88f6842d2afb3664695d","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"writer"},"expires":4952288581000,"profile":{"agent":"billing","session":"research"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiI3OTk5YjhiYTM4YzIyNmZmOTU1M2QwOGIiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJ3cml0ZXIiLCJhZ2VudCI6ImJpbGxpbmciLCJzZXNzaW9uIjoicmVzZWFyY2gifQ.xun3sY76xFDzs1fIrwDW0GhuhfOKXNEy44Jste3UZW9l6zC_iWAuvaTOfM3yfR9w00lwR0JSA0hu9anjiH-wCg
run:ada-first	\\x2eb7dca7fe43b6bf6d8e1a724ae7b882a9f6c22fcb388e2fee58b2cadebbde32	{"id":"2eb7dca7fe43b6bf6d8e1a724ae7b882a9f6c22fcb388e2fee58b2cadebbde32","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"ada-first"},"expires":4952288581000,"profile":{"agent":"billing","user":"ada"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiJlZjM0ZmEzOTZkNGRiOTBkZGNlZjg0MTciLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJhZGEtZmlyc3QiLCJhZ2VudCI6ImJpbGxpbmciLCJ1c2VyIjoiYWRhIn0._5AJVQMDEtusVZG-DThfjSDpZi926Q4viV5isrzE1qqbkfb0Va6M4o0HxE7wJCBaKMYQDYyqDJMxCdYmfnnVBg
run:ada-later	\\xb56b526235c4ffa3abc7fabe548e00a20ad17da19f2bc7bbce32770279306f18	{"id":"b56b526235c4ffa3abc7fabe548e00a20ad17da19f2bc7bbce32770279306f18","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"ada-later"},"expires":4952288581000,"profile":{"agent":"billing","user":"ada"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiIxMzhiNjdhY2IyOWJlYzhiZTc2YmY3YmEiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJhZGEtbGF0ZXIiLCJhZ2VudCI6ImJpbGxpbmciLCJ1c2VyIjoiYWRhIn0.IiskKLxFC4Q3NvurcIrZSZu0sP5OiHbXrtkvBMjrQ6ZyJKEO80xOEIXBJK6U6SXFOeL-yBjuDZsSWhDGG-IBBg
run:bo-first	\\x1e1e362052a0b2913ae431022da6b095eb18a0aa92a1c43d7e8625c6e8721193	{"id":"1e1e362052a0b2913ae431022da6b095eb18a0aa92a1c43d7e8625c6e8721193","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"bo-first"},"expires":4952288581000,"profile":{"agent":"billing","user":"bo"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiI3YTc3NGEyYjYzMjJlYzE4Mjc2N2YyODUiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJiby1maXJzdCIsImFnZW50IjoiYmlsbGluZyIsInVzZXIiOiJibyJ9.uoCNoc3EKMVnFjSF-bmIHcPXT_8srt32-2GGVeqwxu8GWz2HeYB4OUmSSERJO8bhMaUHLa_7v3AoCH1vcfoCBA
run:bo-later	\\xd7cf0fc3692cd4fe77b5385833ff488af398badf9c56eb0443829062043e02d4	{"id":"d7cf0fc3692cd4fe77b5385833ff488af398badf9c56eb0443829062043e02d4","guardrail":"input","signer":"2fa21e690691e1be09e6623b62290bcedf4a56b8386209b63bdbc0454e005b9b","verdict":"start","scope":{"run":"bo-later"},"expires":4952288581000,"profile":{"agent":"billing","user":"bo"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiI5ZWM0MmNmMmQ5Y2I0NWQwNmUwOTJlOTEiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJiby1sYXRlciIsImFnZW50IjoiYmlsbGluZyIsInVzZXIiOiJibyJ9.-d4tTp7LZi2OieEptW9Rh3JTN_3eohOKd20szoLMTew_s03By9g0hFn1PKRTz0Q6SVXpBNegyaWvRYcbxFaaAw
\.


--
-- Data for Name: halts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.halts (agent, halt) FROM stdin;
"faq"	{"agent":"faq","who":null,"why":"A drill.","since":1798688551667}
\.


--
-- Data for Name: holdshort_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.holdshort_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1		2026-12-31 03:42:27.669346+00	t	\\x4a071070df9952ff346127f0e7d8f2a980dbc23515c8e8b1a6cd1e9810938fff349e5b2281b6d66eda4f00f73c72fb8b	13793593
2		2026-12-31 03:42:27.669346+00	t	\\x4fa07a0ac558e85f9f83af837d9e5300935aa98ff670354973e27fb33e640bd6cb4192fdc49e83fbbda16de5cb67e1c6	1764183
3		2026-12-31 03:42:27.669346+00	t	\\x1af95d96f8592b31e6781ce2110511e913ccc5e6c811bd4fb4336172fd48c625e9c1abc8581c120852beb0a394a66360	3528876
4		2026-12-31 03:42:27.669346+00	t	\\xb0cb310a40a4116e07da466db714c637470ed45666c3c54173507be6761f3197f06c709de711fe5b2272da15bf76ad0b	2080325
5		2026-12-31 03:42:27.669346+00	t	\\x1d05fce70624bd3173082ce1910f148707f47bf5a3ec4daacf7b7513671f33b028fabc0d3867883958b2dd5330b4b601	2974559
6		2026-12-31 03:42:27.669346+00	t	\\xe2d5201cff9e4b17330b38cf34667c5d0ffc1fd114888a05f86d500ea17c697fe7f86ff2b3963186adf2e72f556769b6	1788979
\.


--
-- Data for Name: kept_records; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.kept_records (log, seq, term, record, needed_until) FROM stdin;
1	0	8233611650866832632	{"seq":0,"time":"2026-12-31T03:42:27.760922Z","event":"policy","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","serial":2,"text_sha256":"6a1649bec8de3f5a615b7a69f307d22ce2efe37c6470ed098c0614216473c604","audience":"holdshort","guardrails":{"input":["3aFKHuDMxDZJYOKeY9mjog8Dpi8dSveAu5AGm6pjKJA"],"person":["DB1fQ_iUN8fvNO2Tj-6d5ARqqXL2i7aXJLB7r0Mtkg4"],"treasury":["DB1fQ_iUN8fvNO2Tj-6d5ARqqXL2i7aXJLB7r0Mtkg4"]},"operators":{"controller":{"role":"approver","keys":["cR4np7mkKhZrtXWoTnCeQ8YeB3lgtVBU34kSGVTFnZc"]},"deputy":{"role":"approver","keys":["kV_O-fqMVICnc4_w6VGBOegFZBbq57ILn7zJkZHwe9A"]}},"quorums":{"person":{"size":1},"treasury":{"approvers":["controller","deputy"],"size":2}},"version":"0.2.0"}	\N
1	1	-216366685853847668	{"seq":1,"time":"2026-12-31T03:42:27.777778Z","event":"clearance","id":"92b8848a41c97187c98ea80e93b64153409b4025b1dcc33898110f07c882e508","guardrail":"input","verdict":"start","run":"cleared","session":"talk","agent":"billing","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiJiOTY2NjRjN2IwOGI4ODcxYTVjZmVjZTAiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJjbGVhcmVkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6InRhbGsifQ.F9gdt77ICIOElZ6Rt03PLXveuaANcBGLhPGR7W3rZk4JW-t9yEL8LylFEkUB0SiMZwEhx6CZ05O78D5f7gqYAA","prev":"b18fb0d3"}	\N
1	2	-2439695772129983384	{"seq":2,"time":"2026-12-31T03:42:27.793062Z","event":"clearance","id":"de24759f0e2b8468250b88b54e35249649b79c98854eea27a73a0f975c805cc6","guardrail":"input","verdict":"allow","run":"cleared","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiJiNjEwNDQyMjdlMDViOThjM2RiNTY1MDEiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJjbGVhcmVkIn0.yf0xcQ97pH40L-Qmhe7P4c13LDa5hggj4B53-U9iuG9znnhXVtwdfi0OoOh7pTZrTiTpq4UMZW8VDfmzYIn8DA","prev":"2e0db6c6"}	4952288582000
1	3	6054963701983341853	{"seq":3,"time":"2026-12-31T03:42:27.801630Z","event":"clearance","id":"3eb882937de12a6b5976fc1186df8ced012f1c4189ece108147d7f118780b08b","guardrail":"input","verdict":"start","run":"denied","session":"talk","agent":"billing","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiIwNTA0YjgyYzVmMzZlYmNhYmRiM2E4OWYiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJkZW5pZWQiLCJhZ2VudCI6ImJpbGxpbmciLCJzZXNzaW9uIjoidGFsayJ9.o3nPrIt1f0K1c037koLURLsKEutXW4SWiIeU34Fes7us-o57O4MGUBANpO1cXC1d4xNfHCc9RD8QXb8mn5vMCA","prev":"0464e711"}	\N
1	4	5097569442143090474	{"seq":4,"time":"2026-12-31T03:42:27.809862Z","event":"clearance","id":"46be346648d3372a150f87c09266341d5a638b2fb27ee50e0a03ce2ffafba90c","guardrail":"input","verdict":"allow","run":"denied","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiJlZDM4ZjRmZmQ5YzVjNmRkODJjNGFhODEiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJkZW5pZWQifQ.GK3nyaFD62N-35axuHArJlXnsofLCA0syf32QPcILKfEmBxOupmW1EzFiLIlp9TPbA7IaJc25eBT3In_7mM5CQ","prev":"a12be4e5"}	4952288582000
1	6	-7693870233340745090	{"seq":6,"time":"2026-12-31T03:42:27.828562Z","event":"clearance","id":"9539e1c961c5ea7edfbab12a1606268c9e47bc4576df79ceabe9e5ed68644d02","guardrail":"input","verdict":"allow","run":"ended","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiI1MmEyNGRiZDBmZmI4MmMxN2U0OGEzMTciLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJlbmRlZCJ9.MFNJfP71EzvnRXVvmIF8LQIxsk3hOxyS-SdzhWM7NNfCRbZssPqxBuYCraTor_WMFmlBfDcOar9rOBwz7sUMDg","prev":"89e3d6a0"}	4952288582000
1	7	8698545105502197751	{"seq":7,"time":"2026-12-31T03:42:27.837539Z","event":"clearance","id":"b2834b3d0dd3205e597aa0fdb14310205c9ab4b2b287977dfb8fd69ed861ee0b","guardrail":"input","verdict":"start","run":"spender","session":"talk","agent":"billing","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiJiYTNlYjMwOTk3MzJjYTJhYTFiOTkzOGQiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJzcGVuZGVyIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6InRhbGsifQ.uTUEcJQLup9vAo22MQ3i7LtbcmCuzYz-0OvId1VdopWeBgNTIH3lHSNjkSnrv9arYdUX66p635uNgPf-fjSwDQ","prev":"5097fc7f"}	\N
1	8	-3533747335880120770	{"seq":8,"time":"2026-12-31T03:42:27.845920Z","event":"clearance","id":"cef59b8546e1e63e3d57c88edc8e1b4a986a0a1419e619697693d6afcfda476a","guardrail":"input","verdict":"allow","run":"spender","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiJjZDBhMjcxMTRlOWIwMGE2NjEwZTM3YWEiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJzcGVuZGVyIn0.sXud5Se8h09vMi4VuRM5uM8IuqoFSfzHPz55mj-n9YkIZc6mPWqENDZjV2nZMrikEE1ZLoDaz2bCCfHzCXc-Dw","prev":"a3117097"}	4952288582000
1	9	-6828961783497827595	{"seq":9,"time":"2026-12-31T03:42:27.855582Z","event":"clearance","id":"a004da25c3db3e6ac8eb68a104dfa3c11ab0dbc93a0b24b6d6ef9a6b193c8d4d","guardrail":"input","verdict":"start","run":"halted","session":"talk","agent":"faq","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiJiMjZiNWI4NTdhNDhjMWM4NGNmMDBhMzMiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJoYWx0ZWQiLCJhZ2VudCI6ImZhcSIsInNlc3Npb24iOiJ0YWxrIn0.8ZEqbodHATuSTAv2K2brM9zwfM3AFilEgsGYbkUMKB_ZSPWNfd4a6BsVJME_0IBnlz4MFekb5cmgEDENLXYFDg","prev":"7b472e88"}	\N
1	10	-4149823752762306573	{"seq":10,"time":"2026-12-31T03:42:27.865664Z","event":"clearance","id":"c668dd48981fcff3180e29d95810def502ba35bb487f33c94c347f433b75c91f","guardrail":"input","verdict":"allow","run":"halted","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiIxODVmMzIxNmQzMTViZTZhNzY4MzQxMTciLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJoYWx0ZWQifQ.sBWhlmpEngBlT_ox1e0oI9cpspEP_WQB-CI5gh96W_S-tSrO_KbiE-f2MCk3K_qczFLSQ-a8wEyCNOV6wFT5AQ","prev":"706df980"}	4952288582000
1	11	-6831732661610675918	{"seq":11,"time":"2026-12-31T03:42:27.874449Z","event":"clearance","id":"3541ef92583cbd250674f76a51dec2a9ba807d6d26f49fb22f57b81705ecb521","guardrail":"input","verdict":"start","run":"keyed","session":"talk","agent":"billing","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiIyNTY3MDU0NTBjNmQzZDI5OWVhZGUyMTUiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJrZXllZCIsImFnZW50IjoiYmlsbGluZyIsInNlc3Npb24iOiJ0YWxrIn0.Rrr7R0bo96yXciV-RxJmd-41heKIE58DuKJc-hju7H-BsgOTF2du5eAHJ-KtDJNgNN6rgb6ClD8Ynh35ew7WBw","prev":"99ce2ba1"}	\N
1	12	7198554121179506120	{"seq":12,"time":"2026-12-31T03:42:27.892432Z","event":"clearance","id":"63e666d5695425c863d47e64dcda2b957cb357a52b91024df6d8948a3a538470","guardrail":"input","verdict":"allow","run":"keyed","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiJkMjIxNWZkMDU4MzEzZWZiNjc2YTRlMGEiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJrZXllZCJ9._IbJDMPYQgGYOXiu8aPZ0jq2FJmc4dXm4V77PC9KyUu6TTGD447-jACDRzkZBBcwPArRqK5paogsTW6joX_SCQ","prev":"90f8dfc5"}	4952288582000
1	13	-1455083478567793227	{"seq":13,"time":"2026-12-31T03:42:27.898713Z","event":"clearance","id":"ebce81491d6d4db56d3ea5ebf96dcb9a51b48dfb8f23fe6872163e2a905f5639","guardrail":"input","verdict":"deny","run":"denied","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiI4MTlmMTQzNGZjNTE2ZDRmOTZlMjliYTEiLCJ2ZXJkaWN0IjoiZGVueSIsInJ1biI6ImRlbmllZCIsInJlYXNvbiI6Ik5vdCB0aGlzIG9uZS4ifQ.SYlpSMjtJTSvmS_r-3anh7ZDN3EHdmJ3aUc0IQoU206-VDUwoW-hMby75JLrO42euhOd7muyLlvKoPDwCVXXBg","prev":"3172d615"}	\N
1	15	659894907920643656	{"seq":15,"time":"2026-12-31T03:42:27.918912Z","event":"clearance","id":"1af1ad89230145153965a97e7336727174687338d59e4b67a0f40bd7b0bfec9b","guardrail":"input","verdict":"start","run":"child","parent":"cleared","agent":"refunds","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiI2MmQyOWJiNzU3MWZiYWFiZWVjNDAwNjMiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJjaGlsZCIsImFnZW50IjoicmVmdW5kcyIsInBhcmVudCI6ImNsZWFyZWQifQ.dOD82oCgGg9XRldAftVd71zhgd5KezrZZ7JrREQYVn3MCbGIlLdH8MAw-VpQbl03Z-lO2-u3Ts3JyAcpuisyAw","prev":"dce99442"}	\N
1	17	-925473364953923148	{"seq":17,"time":"2026-12-31T03:42:27.927249Z","event":"clearance","id":"f3280ee0c0d601b4a3fbb330528b0350df6c880c1a7a9c7acb34bb5f14ee2b78","guardrail":"input","verdict":"allow","run":"child","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0NywiZXhwIjo0OTUyMjg4NTQ3LCJqdGkiOiJhYTkwYTliOGI4ODRlNjViNjEyZDMxNWMiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJjaGlsZCJ9.3kshcJtBSQcx2EfxN5BztkHcgyrw-VW-TPZJpe1UC3C0SQJHCv6Eb9QmEi2fyRBNjxmNxp5IRoAijMIuFl_ODw","prev":"c052072d"}	4952288582000
\.


--
-- Data for Name: label_key; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.label_key (secret) FROM stdin;
c67d64a9-8a78-4c9b-8ec0-48d47112978c9fbbc5b0-3087-4fe5-b2d5-1fb74bd78c0b
\.


--
-- Data for Name: labels; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.labels (subject, label, id, log, expires, entry, hashes) FROM stdin;
labels:4b9a31f196cb3a0a9840b6c2e32691371cc7ece5af432fc6905da5e210260537	user	\\x5696b4030610e42cc012e289ab5f84f9e58c4dc6db63bb5c9098186edcea48e9	1	\N	{"id":"5696b4030610e42cc012e289ab5f84f9e58c4dc6db63bb5c9098186edcea48e9","label":"user","time":1798688551493,"content":"none"}	\\x
labels:4b9a31f196cb3a0a9840b6c2e32691371cc7ece5af432fc6905da5e210260537	user	\\x8e462377952600178b90ee86d8de744375412e409011d8a882f926bfcaac16f0	1	1801280551493	{"id":"8e462377952600178b90ee86d8de744375412e409011d8a882f926bfcaac16f0","label":"user","time":1798688551493,"content":{"hashes":0}}	\\x
labels:4b9a31f196cb3a0a9840b6c2e32691371cc7ece5af432fc6905da5e210260537	user	\\x335fe4e639ea3e618b307935a220681b5b5db9b760779eb909a27d016c2331be	1	1801280551493	{"id":"335fe4e639ea3e618b307935a220681b5b5db9b760779eb909a27d016c2331be","label":"user","time":1798688551493,"content":{"hashes":11}}	\\x010fa4001156107e0e8397ba77d77976255ed11fbfbfdc443b1d764b3dd5dc3c656881b70b171ea4847c0b2b44d4d6529c92fcc4b8b01482a0f836175910d552a36e697a2e67b578a5088dbd2333d506e3267e2ae94fef84
labels:4b9a31f196cb3a0a9840b6c2e32691371cc7ece5af432fc6905da5e210260537	trusted	\\x736dcda711b199122d07afe159f39663d64fd96a5fcfda23c9e131655f0c963c	1	\N	{"id":"736dcda711b199122d07afe159f39663d64fd96a5fcfda23c9e131655f0c963c","label":"trusted","rule":"contacts","host":"shop.example.com","path":"/contacts","time":1798688551504,"content":"none"}	\\x
labels:4b9a31f196cb3a0a9840b6c2e32691371cc7ece5af432fc6905da5e210260537	trusted	\\x5cfa4daccf91091439cb0dcef2276eaa3ed32c29644ffdfd68bd1461a8ac1303	1	1801280551504	{"id":"5cfa4daccf91091439cb0dcef2276eaa3ed32c29644ffdfd68bd1461a8ac1303","label":"trusted","rule":"contacts","host":"shop.example.com","path":"/contacts","time":1798688551504,"content":"awaited"}	\\x
labels:4b9a31f196cb3a0a9840b6c2e32691371cc7ece5af432fc6905da5e210260537	trusted	\\x0609cdde81c8e8287d0cb70553918bc737b59e13c5f027fa946c98cfe9380aca	1	1801280551512	{"id":"0609cdde81c8e8287d0cb70553918bc737b59e13c5f027fa946c98cfe9380aca","label":"trusted","rule":"contacts","host":"shop.example.com","path":"/contacts","time":1798688551512,"content":{"hashes":1},"ends":"5cfa4daccf91091439cb0dcef2276eaa3ed32c29644ffdfd68bd1461a8ac1303"}	\\xf1470047d9780ac8
labels:4b9a31f196cb3a0a9840b6c2e32691371cc7ece5af432fc6905da5e210260537	untrusted	\\x28dde78166341f073f96073146eb67b4113b1f166b66a02619ad0cb4b0e6e709	1	\N	{"id":"28dde78166341f073f96073146eb67b4113b1f166b66a02619ad0cb4b0e6e709","label":"untrusted","rule":"news","host":"shop.example.com","path":"/news","time":1798688551517,"content":"none"}	\\x
labels:4b9a31f196cb3a0a9840b6c2e32691371cc7ece5af432fc6905da5e210260537	untrusted	\\x42b7f2befe6e043e790b52568372df90eb773205ff6451884a55840c9ce6edd7	1	1801280551528	{"id":"42b7f2befe6e043e790b52568372df90eb773205ff6451884a55840c9ce6edd7","label":"untrusted","rule":"news","host":"shop.example.com","path":"/news","time":1798688551528,"content":{"hashes":3}}	\\x0a584daeb4e9b4be3b854c3a2149b9fa40d12f3367f32b3c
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
1	holdshort/8a396553fdb96470+d68dd001+AQPt0DmRHaqINq5C/dnIVk0OJ8nM5a6uTwLTfENfneWW	-7657759474239644102	374	2026-12-31 03:42:31.668416+00
\.


--
-- Data for Name: mentions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.mentions (term, log, first_seq) FROM stdin;
7026127145	1	278
199101820905798341	1	278
8274417101408850926	1	278
7026127145	1	280
199101820905798341	1	280
8274417101408850926	1	280
-8689568633419499517	1	281
-2927966172885479336	1	281
305429706132797385	1	281
-8689568633419499517	1	282
7026127146	1	282
-8689568633419499517	1	283
1396842642441550747	1	283
-3967487551337734081	1	284
5174591473857517617	1	284
8620217001298541409	1	284
-3967487551337734081	1	285
7026127146	1	285
-3967487551337734081	1	286
511857334920270871	1	286
-8689568633419499517	1	287
7026127146	1	287
-9015050031388545143	1	288
-8689568633419499517	1	288
7026127146	1	288
199101820905798341	1	288
-9015050031388545143	1	290
7026127146	1	290
199101820905798341	1	290
-9015050031388545143	1	292
7026127146	1	292
199101820905798341	1	292
7026127147	1	293
199101820905798341	1	293
880724469477760502	1	293
7026127147	1	294
199101820905798341	1	294
880724469477760502	1	294
7026127147	1	295
199101820905798341	1	295
8274417101408850926	1	295
7026127147	1	298
199101820905798341	1	298
8274417101408850926	1	298
-8950883216333586044	1	307
-6437924900932016849	1	307
-5531554897170184902	1	307
-4721794961320978706	1	307
7026127147	1	307
199101820905798341	1	307
8274417101408850926	1	307
-8950883216333586044	1	320
-5886710419472861320	1	320
-30449034257878576	1	320
7665283079506806662	1	320
-8950883216333586044	1	321
-6443132014546729640	1	321
4002352113773403832	1	321
5076816011001663330	1	321
-8950883216333586044	1	322
7026127151	1	322
4002352113773403832	1	322
4002352113773403832	1	323
7772110396958360845	1	323
-8950883216333586044	1	324
-8282801901190597272	1	324
-7430980227403022094	1	324
-4266692528459464568	1	324
-8950883216333586044	1	325
-7430980227403022094	1	325
7026127151	1	325
-7063315890475001742	1	326
-7430980227403022094	1	327
-3886561853963006591	1	327
-8950883216333586044	1	328
-8574620050278809342	1	328
4948314993225235330	1	328
5259802238850550734	1	328
-8950883216333586044	1	329
7026127152	1	329
5259802238850550734	1	329
2394508785867186767	1	330
-2949433149724100268	1	331
1132232162807066918	1	332
5259802238850550734	1	332
-8999330234988831760	1	333
-8950883216333586044	1	333
-7275430328956416860	1	333
-5177734277592881508	1	333
-8999330234988831760	1	334
-8950883216333586044	1	334
7026127152	1	334
-4251765005621477418	1	335
-4931181140547021835	1	336
-8999330234988831760	1	337
1182318599756309801	1	337
-8950883216333586044	1	338
-4721794961320978706	1	338
7026127153	1	338
-8950883216333586044	1	339
-4721794961320978706	1	339
7026127153	1	339
-8950883216333586044	1	340
-3813335918299515693	1	340
-694995228236345560	1	340
1886174058555745196	1	340
-8950883216333586044	1	341
-3813335918299515693	1	341
7026127153	1	341
3732426181153951599	1	342
-5685694109970711310	1	343
-3813335918299515693	1	344
4100328445049968381	1	344
-8950883216333586044	1	347
-6426654527282756457	1	347
-1863590486799490623	1	347
5944887159798455007	1	347
-8950883216333586044	1	348
-6426654527282756457	1	348
7026127153	1	348
-6426654527282756457	1	349
-4148360365573220717	1	349
-8073960459868477398	1	350
-6426654527282756457	1	350
5476535509140337817	1	350
-6597733210026416371	1	352
5447721612944816650	1	352
5997117544246258758	1	352
7733666427480995554	1	352
-5697882708614768901	1	353
-5521226951211027471	1	353
-3784170701442185135	1	353
5447721612944816650	1	353
7026127154	1	354
5447721612944816650	1	354
7733666427480995554	1	354
7026127154	1	355
5447721612944816650	1	355
7733666427480995554	1	355
7026127154	1	357
5447721612944816650	1	357
7733666427480995554	1	357
7026127154	1	359
3366401860566234815	1	359
3521038684473069189	1	359
5447721612944816650	1	359
6668178437094311520	1	359
7733666427480995554	1	359
-7981053291507477588	1	361
-5374111148574179421	1	361
8041289657627965324	1	361
7026127154	1	362
6668178437094311520	1	362
-3570526994174553421	1	363
7026127154	1	363
2170231582892274321	1	363
6668178437094311520	1	363
7971725568710466500	1	363
-2896078703418354434	1	365
-1754050800265713077	1	365
1711881250389943654	1	365
7026127154	1	366
7971725568710466500	1	366
7026127154	1	367
7971725568710466500	1	367
7026127154	1	369
6668178437094311520	1	369
7026127154	1	370
6668178437094311520	1	370
7026127154	1	372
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
1	278	holdshort/8a396553fdb96470\n278\nUM0yjk9iy3xxnbXLDyW78NcvsqzbPBiROg5FolEws9g=\n\n— holdshort/8a396553fdb96470 1o3QARmyVC4j/CdvJtXoTBpEAe3BeDOvNxmB3G87yKcIgDTR3F7xsCzAEs2DfEKvQ8Qu6EvfcoFX8ux3HfpGWwgmKAY=\n
\.


--
-- Data for Name: pruned_leaves; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pruned_leaves (log, block, hashes) FROM stdin;
1	0	\\xb18fb0d343070b396c95bf6b01a1220ed541f44bbcdec57faf90909e56138532c6fc4097af8943d642ebf45273f383064b34752f156898df814d8bf81d1c039a0464e71100279ddc29553cff4fa7058d10142ad4cb67e9e04bfab91e8ad685b7e8cfaa89d377b4a8ca9bb03f510ca591736c4a103f0fffe164726e7e9bd05148285625f1777a5f3e6d549abf928383b291ecf92b347f58e89874c2f139b6ec06c2593d67b8d3f02d9a524f6f5c292e2cd265f3b99a7f59bd888d59083e7c75a35097fc7f9ad778985cc1563a04a670f161704ac7b269320a45e304913c0cb6be0d1e0037d0e2f2bc5bf5369faba60fabb560d772f555e156237eebf6a38730f27b472e88c70e789b05b1661375df556220fb56d543160ccf30a04e2a5ed6013254bd772daf9d4d73cbf99531b521812b01e28fbf7462aaa0a62b62a434b8552f99ce2ba173193002353d187651619d2a2a05e451ab3e627cc755164ca6cdf0c2b30d5a74c059a109b1aa9c6136c694597fa2e1b59f9ae55365e08e687e9e60e53172d615856bdbc17816f9f0c0aabf6df0a3f5d20f9ec8d7036e8a9d2a3fc0d2c8d38798463de13f7e8f415dbb391d6d943cf5b08660c45699df47bc9345e28adce9944261ad61ff15fa5cddfd7aa8a7a544f12bc4cf8d7e82cd7eff58b99da12b3963003359f584efb0161bafe4b98f7be836d395b18b26c6d974e6791ee281c052072d671293e668983a412454f1d36b657db08d434fe5e30ec7686d7b8c3578266c4e95c7f2d8c28fe8487c8766447ff9a02523cfd08f30cf32d59935efd08caf528523e3f56cfe79430bd6768186331021c5bc2a0f79e4495206b6ed095aec018753d76c1fa3e6a89c6a30a44ce6862dad98b091bc56b4b7f97d63151772e6f268b61847f0efd02f4c4be66d1cfdcbdf66a766129c381103cf0d6b5c689f75b5b73d5859d68e451b4b77420ae19c5ca354fd679bd3114ff34d706c72b8fb49e8e8126dba285aeba07961505f9a77e721ec057d80e31f776c03995d06427ddad2f6b5dd8e03817fa496350e19ddb46f07c06af946a01ad4a52eacdda833585f4f8c09208c525f90e2759f63b3303533bd7c84763c58da68f12715f523af139dd37abd778aeb9775054e061535b79f0506ace3f4c0795910f4a3b8e9726c100fa704e812bc6d9fb0999306a9d2329c2f51cf9ef6eda2d5eab68c0bcf0a96a1321f0a05ea6ef0158c63857e5bddbe72ee314e223042ee77799cc127cc0ca412e43a2eff4e3251ebca5bbdaed41fd2cac43d659a8e3f9b0c3e7a83b45b335bb1d7298de619b6cd70c8c85a7a97d7ce0fed7e074f09bcc8ad2020077711afa36187d2153c92d229373e3d399f137cead387aef0dfba73c517cae344acb163a111c926153baf1ca1b3ea2492b755ad2635ed9341a910132f69d5503479a2c68523804d1128379f242504fe150910fa1c4a7670f3bbf90469ec041c1a03732aef4f15b53950239a4c4b3e3c863b1073f4ec2c6586ea2bea7331a70cdaa8674f16a0639ff566f1d4bdc4d579b3ff9acfeb66b51aa955e2c95ac01649f3d396bca38f497296e6142372bf8f0083bc9f9b52be12cde96904743d25a78b065a1ecd25901c5b0567a9ebfe548ac1969d5a4c873081fffb28e576ecad5b6d3f4be826df0bbb474b105802aa90d13c3e996415006f60546b45c71ec22009de063978548dcaaee475d43ba3fbded788889f86910eefb38ef89b8fe718dda23f556bdc4465483f5392883833a7487d71f774febde35f1bd5bb7e960977bbdf172f30c5ad1847b2226784889f592ffe2ad9077692dca0904837780017c383f459cfa0ad285e7cb21b44cd23c123801d72775445b74211adcb7c0515f7726f53fdfcbd0ae43bb4ac1c82e3770e762a99b6b5342eb2576b270ce0df19013e4cc24a3998658062900628b7700230e780a063d3e6576271242390ee78094d458856688d220360203c5c8ec7a5466a942d1d575371766d0256e9ffabbe83a2a2bb38e9f6df4e21c124249578cc1eee38c40c9b4e3de37e3eb1bc550e9f3f0d8d2c03f4a461de043b0cfa59b14268fab5096caec433f6093624016f91ecbd6803c232f3bc328cec859027cbcf1ee7911dd8441ba6481c845cc0ec0af08f7decbb6a3150da75a0f945657fb2c88d01ac3e28ca96054002c1bd8bb6564a027be17e2fb94bfec7ee5f984267930ab1e16849b608da9528820ff3caa280a2320d9730f7cee28f637dd8663235ab6fbe1b9cdff6a7ae2dcd2fe4a67801dd20cdd0558f8df1b94ec3d5beaf326d8b61907dd5af351f406b9fb9f6489aee375de74b81d17948d6563090b83f9732c91f4a386dc3bd1b69edd675b403c9254acad612661f2f3212d7e15ef67bfcaf272fc8cfb3f04e5b944a9c59ee696cbaad7bb46763fdde7b9e4bc081f87f8001ce4d11351582db95866bbe28f087649430a0111a456c6f56c6ad6ae772adb965c3fc70c6f386020762bbfd44744f61c83b839815dad4be5c8b5472c3954cf9f7992c82356d3e60475e4a05be66549f4a1958961752a87c1f01651f87c226989589c8b5a7e3a5d2652314e177dbc6fe861713d3ce64d4635adf7413c3e42f95b3e1bd4d802ce185086ce98272b8f2d53259c2ee69d7c4ec6cd104c94312d2b17f09c878e053f2cff44dfd1a1037e78e0dc417378d09a6f90ee4f9a1af595822ab8c5291a07da3221224ff96b3d4273a7804fa7e89309eacc1fe53e052c4dd624ddddf15a5d547277625f9f0e2d9db3e9ab1e520be85e4fb2f9bf0686293c053e84facf54b63597cb2f190580a5b3f2ea609d424f0b085ad74f7c55f2c22fcb912e6e1049cbe99f11d5ebd87d8a7f3daf2a07c5339a8c72f66b528f1f877a9823c44b607e56753a4657f7efa8bca5d387a7ea0882c855bd07a447ccf1c190b8cdcc867a1bc7331c073d265764b05c2b17c48d2c8b97f883f0ceca557f8ee95a71b6699690c398101f197c6584313e766e2269d9a800e0ab6752662222b07423ebd5a915ca050fae92ee8059b9133860ffcf305c538b81cf91283f3941c201cdcd37b5f26058a8dca3b885807d6b30f41c4ba7eaca394c9410737733edbbd9ae8e2a763b8023e363875a77bbb7d374ff6b041015a37c83fd5ef68549c3417060293b86e8ec165b70193bfba083e847987fae7d15b36c0fbab357877e4cce31b23772a0d4515e0ccb90e4fa628ae9c4dcf3354dc09db8d1f74a0c2d92c308ee46a1923f5133e353a5c5da630d87144fe3fbfe6aa31c337176886f3a40cc0c2b3acc39ebb5496a7695e861608503db96184b509315b77900d8b4b1bb57ea6b9f31b1dfbe8e765741ce9204a646e454e169a9d4798bfa79ee5568b583f19fcc2910a90362c855cf6c0a19bf7177ac84c86776b2e1b64033834eaaecf770b9c62fdb293ebc4938970eb66c75fa1a241334f2c6567c1411c42e401a1e1271702125bccaf2c151b17b29881d55189e6cc829e9241001ff60a731dbfe1b66f76277ecc96f11318b23f0c5d093efd83e71a22f95528906ec58b5424965a89605bff3d9090a9cd64fd8605061663fe9b6709b8870c85bac34bd61c4b826786c4ae7af466ba09c1f5482ff7373d4f390be0ffdbc437df02259b2aa1fc5dcf512c2d52a928429a4417f5edeacd496e841dcbd61f2ebe5eb1b4b90a106705c338694e7b96b02d07727f6005c6f2102625cea7f956120fbb4af991e50c1cb2de069e41ee4a0ca69a832c574b03cb380e23f3431a03eb7e45e31c9b5edf242934b500b30f8136b50888192ad284b033763461517ae47fb778939b0181b2892d80d80445b03486f4856bf29a637ef866f357904f0d1aa89693543905912904871216c36c4436a5acade20fbae634febfa5c8e0504ef730f17f8747560081d0a5eb0ef945c02febb3059071f7b22775c0a863d4aeccb21be7b44ff5984a0117a803c8f1bb1e5eb80f90b23a0e555d6bb47d806de38d05082b85bd4e4e7140a00628c7857d2f26615b02869570024aba68ddd1385efa8898f97e968f834ee0869c6297d58401545bf5cb3f25a3c84671f8d615f94f6f88455721cc4e0176b1a64697220f791480a7320bc5a4780797da309479b6bec75b443d6ec3c43c8c4186088e7cb3a319860f69a2ff1006a5aacee1ea24b18050cd5a5682f89a4d9b014d0678c899ba82f48699f844cc4f189446e24c92da2391d44d53ddb10084761ae072d59c51bcae4ed3a7586529d7ecbe2f0bfa27a1577c10044bfc9a314665eed57fb0e3d9654a5752bff5eb2f097149ebb061b47323f598a2a991b90764afcbdf40ce487fd0e54949d9e5b93864d7d6f05230358edcd3dd6b4974a722f913af5fc03ed5e7b6176857f6de549279a19cc41253d8fb375f2d8301055d4b4ed68f5a41f707a4af003fc9dbcf0f5b9473eed425813199818ade883be9657aca9c8592cee333dcc745fe6e14b696a4fc71376c4a94044dfcbc804dfd7d986b091545394c1f18ecb40a5c41f9fb2e806b0f8ed4b45eee1e649213d67f65107a3f21a3cee5f7e2d59d2e26e60416062188fc3de76fc6b7f41e1d4de9aea256882cd8439902db9b12bff4d0aafd1ac4b53f5d8d369a62a33fbbe19310dcde868059a406bbfc74509634497c50c8c77f7eb5871ea7ae489e09a50d7b8401678cbf182d92d61c08b769bac8e9520fb777773c6f86b74359dfdbaba7191ea1d7828ffb1bd376e4d86f35ed392b8c14eefe0720ad691471f1a4a5eb04bde9a751ee51fed1bd1d44a24d5d934f734e85027894347da070e535cddffc9bd3a9a5cdb8865c077d7b6fb4d2d9bdacd4e30f1a9d2f1068178fc6d64ad97e2769807cbb87ed29289c21c14fba4794f5d9292086aa15e6da090f55d9fc0038f0c22991b925600dd0ee576733434b6c0a772b8d31d2973af69d03f5681bbc4798805314a478f193c9541e940c8cfdeae09047b1ae4bff3bee67fcf4abf6f8910c5475e57f792a8a970a5cbef2e0caa18731b1155434014c4cd88b6cbee511bfe4ef6f29ed93ee8aa115b13a1cce427584c11eefe1de2bbd0171701ce763b175a9c9986e52e4230bdae1f4fa86d71fc6554b47c0b24d38317fba4b3ddf53c55306b319050f03b7e6c831bbf0e0fe67895caf4c74aaaf87a87dac476c76e2ddf42ce9846131c3b5afe57591ef6dbab113ab19e9d1b10656d8e7bcb32269d8da8679983297318cfbcdad0db669a4cbb95a56f2ab8dfb0d44f2b98d92aaec2fc8e9848c34ba0ece7a42ff4076c5cb7e1d26b5d90078a904de6393017cd7e43475e35b7bf732a1ccf2bd783ec7b2efe299a351e2c069a908bb8a72780175791853ec75fa0358dff787075d9ea06eda4d9007ad89a6e53438b07ba53e367db581ff4ac047498c460fd9f048a67f2b5114d83e18bab0747bd5bc6890bee963c0eac28885724f0937d8bd87d92c77cb73edc61ddc3438db92916197fb5fc6da1ec973b1a106567a0de27eb45973aea06b6b79d0df318b5360db61c17e33d0a56c88a23badf932ee082f8cc1134e69eb65e462503ea8a5c257c3bbda54a4fa497344904c33f29f09c0f348707ed708cb2abd05b5a31b687fd23b54507f3f94a9f85867202260387dbf21c644c9d2cfb326feb14c0c4f178aaa9f122e6333a8a9029146587e46fbc0b2e623cdf252847d09e74c687f3b411c5f2ccda37107a5c30a06f09ba13422f9832dc4d7aad5839ecc6df3d190bc05dbebe028c75c2642a76e49ebe1569d55dc9d64bf8f65f4eb058bb41833f94d871c302a9504f889f47d342c3b7ace7ee26d8eb07822eb3a8a2aa633b65938da75dbc105768f2bcd09fba324742a4af53a777c84738fa6275cc62a22a574d0a55e3d1a3edee6e672d8f5114e2b93125c25981c672339574dfd7f273fc2aadb5b77649d47381a18dfe4f1923633a7f4891a1f0619a17963c7b2f445a3d43b79515e10fc7a3b2cd474b1d45486fba8a1fe07993620552366c055ea5e0750fe253def39842d9d00def454ac474d731ee544acd57de6963b5b9bb3a5992e33ded8c759ff347e58ba3da5de4d4635352a37698c5dd43f8018b7bec42929e11676d2bbb5d809e7ee61a6d6becb036af6037e9d5721709b2fe3a9f89179ee0169fec8871ca3f81cdf9e3440bc025622c7a6e5cdcf779226d4c1e0e07f25306bf8501b54fee4a72f1fb4981e6c264deb949c2d2d48173f9d3b8c54ad1b2efd1c11d0c455e239f71939ac6aa75793c8cf027a5c360bc56d904c339dc53f72d6b5d040f63fe1e416a31c985db337198fa711eb57f1ea298699ed338a62ea16d21f0f3eb5bf1fbcfb7c98da743c0f308bca03f2f94e2411cb90d1a5bb2b4a0eea2c1ed0e0484dc4c27bcef3787080cbabbde27821975d3847980def16b57044e21962592a7d31da5a15fbb95d296ba516fe9cb5246e1c976d48809aeac0c558e5292b8dc09e21f5764cb60d3d0abb4d9ae805437c9ccedcba344b5c6f89cf9fa859dd1726dfcb5b15e69c7e28a5491866fa21584a9a76835cd9bacd7af8b814b5e3f873b0265f48b9ad34739cae9ae3bef783c2fd4bc536c99d998227488e5906d30a9cf399121cbb8e7e626996059df985d3c13fffa1b2ed1cbbdc18f4c6da7059341bf6c226ccb4c6cbda7666b642abd7ce3beadefd169f7eba773bac12658aa49b4a23b2d1fe04193859c48a02a31f93f2ef2ea5c4258e256b4d913545e411771f93a73d976e1b6365b236892ad4b1c54555611d8c3d6b0daf92e52147231fce89579c581eeff9ecd5ccb445e2500b601403fcd4983df71e9a20fac56670f6978e1a3d7b212a6d02619551718eaef91c817c5034acb4b656ea4e11f3dd809c11b0ec1428454ce40831427f29b5a22e19746458c0c4d024ba65f42f605ebd30bab533bd2d6267208114e57dbd040f25ebb9698590edc2ec90dd1f94700e06f139f35c9b236043a7fa8f40735f58f30423a7a072c1ff5224e4c9c4a30d4ea07dca38834dbaee5e8042b56fc00cd37f88df23c7a9e465410a3b5f037f416adc3c458d0739e269124b81c60f1e8d1118cd3946bcec9184b54e76935902249904ec209a45ffd4ddfd7ecbe53736a3c3f989525b5c28048f37e487c3504e329800462a6d56707678a17ea699d05a9cb448350589afe81749c61852bc47d78b77c35bb8679a38802ea5e1a8b1fe6359dac8ac557add658d1a6a4027bec2d55bb529574ee5b53abedf00b7ba823d5f1eedc8ae36ffd504d35a54588bc44fc7bb66897d1edef0e3c099a8c4c349c544cd00982a154eebc4108d9497697f0f703abd6b5d26ac09f61d9f56a3cb76517dca7e9071f66cbf5c38c4c07500e5823156f2d8de8f9e06594c95264d4cf719aaef9520d2055fc6703465b13db1e68cb561ccc564f5da9a35136e8267e4f3bc030579966ea7b46c181dfda7fd03f33f3f37d3c4bade81578c79b1fdd90d92774af8e74b7c393ea79f0abd0d887b5c7dfab7f733e24e248a158a76e112c0fe0458f785a879ab53f5ab513cc0052d87258c1dedc1fe7b1fe705390aa3415dfbc73d5c0935d485936d76dde013cea0664d763f74d343a38ec250422350905c2faead24b47da370547deebfbee8d6b0f553fc1c5c174d69f03f07a96c9f77848336ef9220b904ad94385bf9814421da02c42e2a1570933542c7ba32d342809c3c8bfbe32bfdc9f9646a464911ace8b1d5567cfc1829af2408691c4fc689d2d2c5ed690e4c3525567377f8edf67d4322de3032468ec48625fe24ec3cf9a3003695263052d28d8aa183ac0b5dd28199cfd0324ab4b3f5b00d3cebbe78045564279b1925be250e8bbeed79c9351533741e6cbf2f90a6025d96edab93bb1d08bccb67cc2d24b82098af04bbafd9e10268693f1c341cf0f0df35581a7afe8c8d0aa490f5366dc458707752fa79175390d62c04c27e7fdbe2f9f23dd75dedc6557253298ed9b31aeba9e8136c99331e095dc56387f9738a7a42d43a8db4acfbfef27a5f27898faaa573fb5192862141b955569cf46392c517fe88cfdd740f5f7175fe14b407fa471b03cfbddd521d87f537e503d4dac2957e5003e5e81120e55cfc412b316e488358c4fca809de3736db4c0fd33404bd28625647af76ca65b6fd61f9b2601e51284e2f4a38ea362a1d9a63b6206fdb06c696ff562d0c8bdff7d43eae73522935ba798a471108d381668849fd907c6d26dc2498003e047e3daffc2ba0d4eea6ab21ef8390169a3e0f7994ff7f15aa80a82ca623adc7aaa71b913fc731fc325aeb33d76407eb6e0b131703585230430b356e40afe7d6533a042818f817c676a5156f60d56afe58eb8c3154c83984bf5c6946e5d494ae348142a6dbbf44081df7a1eca15015beacb34055bf13738c4b9c3816d1ef1602146402bc7d8b12bd4f0743def3c3e7f6955721fd588aa30d5908bd1ec0dd6ce48e6abb5898f9fd4c5eed252a3cd80c33eb22ea5e65619d346f88fed15efa7e62f4fde390587fb8e82958ec56c8590f22a6629f9976a6ad49e2ed53f76021f79ca131145a438188554d7ac88d20dd68d9ee18b1e9c259e4bd1357246fb88317376381a840722d064bd86977edef48dad63b9adf7c0e1a8eec957e2e317048eaa8e09a69b987a3abd6d83a366db4a3abff7d6dfc28472d4c158ab23379f491743971cf86472f8ad350c190fc23df0645815bf86ab821b44b66bac6018b8fb1ce673677cbcbdcdd8188da7ba794db5f88c05fe48a20e93422c323aaa6e9d3d7db3350608e542cc4f9e3c9a3565f868c242c3381644172ed5fbdef86f0f90997f18a2d6c0ca6595ed2c46dc54023428b612b12e4223a85e9296c636a1d6443176380c4ac4af0da056121379d58fc098e2bcbb073739f74b68a5e5c70ad0d7c19178ebaaab5dc5424393958ece09c96f65e7ae6fbf68a3dcbf59e928f3420f258930b4106250003373019c341d7487f089dd2fe71d592ed438c5fd9b654ef37260973d6d4b40666b9e00cd51c428a87489a4278a64cdbd99bc53a189a473df9d77357f8853b55548522a87a066b284e14efe1eefb001780b304a18f74fd20bb3b56344a4131fb931c56dc6dc43bdfff9525319e3b1097f74e90945001475be79ff47db11cedae42909fa7b4ad52ccf49d7f4fa9743b54755ae8cdadaebc9ad3377ce7357598b85d71719d52d63a99aa4ce95daff80b5fdf073ed0985fcd2a419345609031abd82e5595042be728dbb4aeb6ef3296e3ac0ffaf48a88c56d2883746e81d33063acee3293ecd14051b65651c36b806a29d74977099fcc0128223953cdef5660fecc7bfbf80924401d185cbfe4a54b1b4ac1e55513eeaad8865504cfa5d1ea3d382c75dc71e3c16d75251fe27ba33b0af210c719746517613f9939ed79b3098d2fbc4e3d5172f7a93e50260777f5e93c93439fd8f7b3d6a8b63e43ccd4de7eb7f37747523a0e67d5518fb4d62cc788692bfaeeec53e8994ce6a69f12d8486ac061a54f06ed6c50dcd010c50a72f75e5027f2a29450b30bc037051fe023507a5b118669c8db5205d25e1f9e9cef63b04545f25b4e0938dac5e9b8120545e8204d9c763288035a3804aad017786f051385115a7dc20596a91191df3609a52a92a3fa2688bbeeb00808fb748419a1a602a7b8fc7b7a4deed4f54631101b0b2c069b90e21e5410a37decef0168ab2f6a0bd86c1f3593aaade2f366e1f85699184c09eee250b115ea629e0f56da95a3b9811d68eb6a1bdc0041a91f8cc3ae2f3101e614dc470898f01901c111f5854757d9fc1fc479b73204c65152be94dbca05f7dc96b9e4d62ef2dbe2a6c71be356460e152d5ea7b8e887b5ece9f182c7e17aad80d44cda154523985e7a5d742d147d5cdf828ac36f70c7625778ff1ebc292c9f004ab38e0f22559ac760b8bf64e82cf1649404e3d1de68c3709bed490e3c3e1eae44f95abbed669de4e910dd3e9503ce56dcba1c7b5ea79b58662c62344159ecd636431db2122db4c53070e262c993de93b003ef98219d7489e5ce5efe3d64c1d7e2cacbe2a349f751b2d5bfdeff3953a9428507ae9cb4c2a229ea71afb9a0130a888a34ea69838d20181d753e971cb99c7a62e6570fcd5fd3257c5ceedaa451969f59e9fe8c42fe09d340e24940a31ad9aa69b3c20c0fb0d175bdda4155660b41a3d108e16f9ebe0c6d18c51ef9eb45abcd9573e030f187158b4ee7d6819c846de921fb4a08e58b24a6cec782d12aef5d9461d0193aba7001b5bc18d52d779f8f3981c1faaa11fd1cf4e1fef6e7042f6b5830b70b285ebff03a79adfd15e6770ea4c47eb409c26284dd0f3e531472ecd42b73e0e31ada39af107ac07feddaf595d4b5f8ce5c18e5babb9ab8f7ce3128dc1f1c0e2eb87278c84fb442aa727b4838c25fd687b8d736131af63c9fb0d599a2545beeec78b9c2ea61830bcad9e5f1a2fff84585e7bf19b6f3a22caff8d92bcaac9a3647fcf25e07666666c51d44d29230039580e5b4c43a13bb1d09a26fb0c99457cf795b618c589d389831f4755b3b497b564b6b6310578366aaf5da43474731e9651749e4fe21bb04c3bddf869a03dabbb088edf388ceb5b00827511364631fb4cd2483c993eb635aebedb199796937daba35bb2eb49136e35d72ab6d7287d875b5c12213fe45b15a29b74a9ba3677d80f22ca79f383d0d885391c830d5c84dc896886bbf3e3651fe5d38bb8a9b1ace483502078fe6ce653ac889463fa51c6c34e2e9ba7c8d12b7526882bb624e50a50310bde55bf635f4410f5350e97dfa5817c4afd3afaefa25fefb00438a5410aa3fb7b6081f9fda90250312c373adb164c7328f7384b5998873bf6fc0e6aea0092577973053429e43ae8d9cd15eef9bb5ffc6df8508f58dc8450b78fb2d5adc15f543b786330356d5d2bcb359994ed83ace7914b76953eb445db1b34fde7906121b0c8a9309a0c8e11a617fc485c73957547a6ce140b78f33ccfa686e7ee6a6d0cc7c6d55800231fd20af1a5145621302b988c24c58354be21539d20d9952eaed01f2c8a59221919b8d5152d5f9e7ef0733ec2bcbc758e665082ba2da3e549e10bc23ddb17a155d87e1b7f67573880957dcc6fb2ba168823ba87353977ec650ea3b3265eb3c49a59956396d40baef44b267e879c9877d566f96ea999983134d38efe736566a1592cfca14bb2690bef26f430ddaf171449a4a7f7b2a8f1fbefc4bc7072afbdc92b651d8acc22c7fe09fe6fa28d46d01aed2c58bf4e72cf90194a0b82f75e5446cf5b39d67655d78e09af866b4b8cbbf32085909b1fd3faf1db84f730a39f1af90cc3cf5e52d1d61861799a7ce111c48b8c406ab65ef9e7422aaa317541b5cdc85cb7a49d1408e5d0f53947c5df6017c772a980d5b7d7f33d6f0468c7a7bb49f9892182545913ad288aa97546dcf39de5760c7ab27dee75fa56cb5d242e9d00c4252b98971acae6a2eac87dd32bc60c3e68679b5ce31b87d652404ed7efadad1feabd078a76a0658a3801f589cef6583af5917236cb24a7b29adf5cab718bde7e242af78b48e03a31649d8fbe7ec6dba553ce1125fe6f3aa0dd93c7507
1	1	\\xa2d8930e971046148640a8f40217b036a757121089fdb8656509f15caecedaab963afe3cd452f9ec837b6e4491868835116092daff8aa62fa09b1740dee97666b545064122058966dcac821800d10cb6a583399cc37808a3b82d775b80e53898d94c58a99347062c01da69c35fe8f7100603ea37dd4548ae37cba26e628ebee0e5470b31be2ca404f13c40c6172190b718a45447ea0d8e3c23703bad72ae31395352f395d72f6de6fc4281fe3262cc1a9816e2a360dabc24d9d13357e77bffa497dcb1a51de29ed03e6795f74fe32d3c44d42b63c0ef7cc4628306130cd7de2df948395c9278556616dbfeac1209b333b0770809a95e4cb81eabbedace062fac4436ff2aa1445d6933501465574706db5e389a6b45749b99f3a919493d9bfe295ffd367fc6c866f40ebe745aaecf97ca859a57ee5ba2638ba9bb307337fc7e8d5026e66ba99b1b5d42f3677bfc46d34ee62025c2fa20109039386fa7983c3f04688eb5715066a9d59afd82c50cccfb5d7ec13a3c18af83505ae8da08628c0ee7f40a06d51a65a3d3b3818d42d7b9ff07f0c11d101ef1e04b32ad7f7b5ece62f29fd42afc4d46c9eceb4438666382ad96513e96acf6f72aa8dbb0304f5908917a505a2cdd3f609a1839c3ef925cfb1364f62320c897dddf773607c6864b13213777283adcb5d108850cda8643203b33942f2682f4714ff342973fd207a92aae06d45dc0a751679166c4d8f03b2b1beb3fbd094cf0589e33c7390b03718329986bbaff1188d0086899fab696adcf3e50457c3de123c1a027296469f17c68f61d62d6af1d36f11796340f2e9137941658d59784e9f0789593582b3a05b0468ce74f7ecb8876b952719abe921f3cba94c6464bc3f3d11178a41b919a186a9c13673c9895b9a7888cdca90020e5a8b1631bf71d2e4abb27038e28545495019eb2c84302be1e80759b6cf9686815b78003750a5fbcdbe2f95932833c22616b294c679d
\.


--
-- Data for Name: questions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.questions (id, version, digest, slot, run, holder, expires, active, size, question, summary, content) FROM stdin;
01a2ca312f98cee4076229f0f1b3164855f34053b5bd	1	8eb2eb4edfe0db23e49a50312d7de44bfde0e81d2bc5260cbc2f3be73b2db75c	0	unanswered	\N	1798692150821	t	429	{"id":"01a2ca312f98cee4076229f0f1b3164855f34053b5bd","state":"pending","reason":null,"since":1798688550808,"expires":1798692150821,"digest":"8eb2eb4edfe0db23e49a50312d7de44bfde0e81d2bc5260cbc2f3be73b2db75c","spans_runs":true,"asker":{"receipt":"01a2ca312f86a9099d61b02cb36e5530a14d207bc284","scope":{"run":"unanswered","request":"b0ff3b894b73761633af2c342bc5a91487ba19622b8263d3f831b8e9d5ac29b4"},"action":null,"parents":[],"session":"chat","user":"ada","since":1798688550820,"log":1,"request_id":150,"deadline":1798688550798,"decoded_size":97},"holder":null,"asked":["treasury"],"people":["treasury"],"others":[],"approvals":[],"claim":null,"notices":[]}	{"agent":"billing","fields":{"amount":1},"host":"shop.example.com","key":null,"method":"POST","path":"/refunds","port":80,"request":"b0ff3b894b73761633af2c342bc5a91487ba19622b8263d3f831b8e9d5ac29b4","rule":"refunds","run":"unanswered","session":"chat","stage":"request","summary":"POST shop.example.com/refunds (amount: 1) for ada","tool":null,"user":"ada"}	{"agent":"billing","body_base64":null,"headers":{"content-length":"13","content-type":"application/json","host":"shop.example.com"},"host":"shop.example.com","key":null,"method":"POST","path":"/refunds","port":80,"request":"b0ff3b894b73761633af2c342bc5a91487ba19622b8263d3f831b8e9d5ac29b4","rule":"refunds","run":"unanswered","session":"chat","stage":"request","tool":null,"user":"ada","args":null,"body":{"amount":1},"query":{}}
01a2ca31309d3805112d788aeb4b59edec115689f3fa	5	387f0beff1f2e1f75e0c67734d237d44f5415a72ff20f8423c9e3c8d99c49485	\N	used	\N	1798692181000	f	423	{"id":"01a2ca31309d3805112d788aeb4b59edec115689f3fa","state":"approved","reason":null,"since":1798688551069,"expires":1798692181000,"digest":"387f0beff1f2e1f75e0c67734d237d44f5415a72ff20f8423c9e3c8d99c49485","spans_runs":true,"asker":{"receipt":"01a2ca3130957126dfd67c3de47017905bf4136d47ea","scope":{"run":"used","request":"cbfa8043a006fc72e878c772ff6a364b5bb356157890d086b0af1be417b94123"},"action":null,"parents":[],"session":"chat","user":"ada","since":1798688551071,"log":1,"request_id":153,"deadline":1798688551067,"decoded_size":97},"holder":null,"asked":["treasury"],"people":[],"others":[],"approvals":[{"guardrail":"treasury","clearance":"c4feb241137ebfd6d3ff2a9f5ee19fe95b4e5a133f9c0e4728a5933095065049","given":1798688551117,"expires":1798692181000},{"guardrail":"treasury","clearance":"bb90ece11296d3f55d7be75e7617e63c92433262de0ad762ba173725d777b9df","given":1798688551164,"expires":1798692181000}],"claim":null,"notices":[]}	\N	\N
01a2ca312fc5d1df1ab04a7495c369821c09b75f0f3b	3	f19993b2c6deae75a9041292706fc091fb1ca8378e84bd2aa1e52f2f8c0b1498	0	half-approved	\N	1798692150855	t	432	{"id":"01a2ca312fc5d1df1ab04a7495c369821c09b75f0f3b","state":"pending","reason":null,"since":1798688550853,"expires":1798692150855,"digest":"f19993b2c6deae75a9041292706fc091fb1ca8378e84bd2aa1e52f2f8c0b1498","spans_runs":true,"asker":{"receipt":"01a2ca312fbc25fa570f3c2b700cce5958f598406cc9","scope":{"run":"half-approved","request":"820c8d9f0beb60bf31eb3cf94cd7c1117a7ac8007e32803ada4c937e58d0420e"},"action":null,"parents":[],"session":"chat","user":"ada","since":1798688550855,"log":1,"request_id":151,"deadline":1798688550851,"decoded_size":97},"holder":null,"asked":["treasury"],"people":["treasury"],"others":[],"approvals":[{"guardrail":"treasury","clearance":"9dfa0f9ee3dd987292ab368de6a94fc75d342dcd86a574aa7e6c7e1fcaf687d8","given":1798688550897,"expires":1798692180000}],"claim":null,"notices":[]}	{"agent":"billing","fields":{"amount":2},"host":"shop.example.com","key":null,"method":"POST","path":"/refunds","port":80,"request":"820c8d9f0beb60bf31eb3cf94cd7c1117a7ac8007e32803ada4c937e58d0420e","rule":"refunds","run":"half-approved","session":"chat","stage":"request","summary":"POST shop.example.com/refunds (amount: 2) for ada","tool":null,"user":"ada"}	{"agent":"billing","body_base64":null,"headers":{"content-length":"13","content-type":"application/json","host":"shop.example.com"},"host":"shop.example.com","key":null,"method":"POST","path":"/refunds","port":80,"request":"820c8d9f0beb60bf31eb3cf94cd7c1117a7ac8007e32803ada4c937e58d0420e","rule":"refunds","run":"half-approved","session":"chat","stage":"request","tool":null,"user":"ada","args":null,"body":{"amount":2},"query":{}}
01a2ca31300e0dfee0ed03dc48d832e46e0d69e8b9d4	5	b1566d9a4911fa8a89be9fb785e469d56686af204760546c1254b2555307d1be	\N	approved	\N	1798692181000	f	427	{"id":"01a2ca31300e0dfee0ed03dc48d832e46e0d69e8b9d4","state":"approved","reason":null,"since":1798688550926,"expires":1798692181000,"digest":"b1566d9a4911fa8a89be9fb785e469d56686af204760546c1254b2555307d1be","spans_runs":true,"asker":{"receipt":"01a2ca3130072b2d1724879291583c0bf6adce18651b","scope":{"run":"approved","request":"022f5c9affbb0b4a4ba68a9ddf747508f36c3dd3f05282722a1060cd420b782c"},"action":null,"parents":[],"session":"chat","user":"ada","since":1798688550928,"log":1,"request_id":152,"deadline":1798688550924,"decoded_size":97},"holder":null,"asked":["treasury"],"people":[],"others":[],"approvals":[{"guardrail":"treasury","clearance":"213b010dd92a624f0955a624b8bd11a5a0759ba87ae9ca8fb748f63d945bbaa6","given":1798688550985,"expires":1798692180000},{"guardrail":"treasury","clearance":"d711822d55eef954c68a7d1943c6c3c4d12ca70bd631dfc01bf5154a85f59406","given":1798688551038,"expires":1798692181000}],"claim":null,"notices":[]}	\N	\N
01a2ca313204bba40aea15721142d1cbc06eba24a144	2	149eefafc9b669f1435438e04a4a625785a88c5286d23bfe94f39792f64d9d1c	\N	refused	\N	1798688551470	f	426	{"id":"01a2ca313204bba40aea15721142d1cbc06eba24a144","state":"denied","reason":"No such order.","since":1798688551428,"expires":1798688551470,"digest":"149eefafc9b669f1435438e04a4a625785a88c5286d23bfe94f39792f64d9d1c","spans_runs":true,"asker":{"receipt":"01a2ca3131fd9533546637a48deb490f5c40963de931","scope":{"run":"refused","request":"82c51ee71acef0db3c51907e2233a72d37687ff26c608109674271936a43c200"},"action":null,"parents":[],"session":"chat","user":"ada","since":1798688551430,"log":1,"request_id":156,"deadline":1798688551426,"decoded_size":97},"holder":null,"asked":["treasury"],"people":[],"others":[],"approvals":[],"claim":null,"notices":[]}	\N	\N
01a2ca31314f742dd12d5c5088963ca1402bdf7ded16	6	c4c91bf25385b6c8c433f7307e61ff2f483752fc9a1ed64e45e84a809ee4e0f3	\N	revoked	\N	1798692181000	f	426	{"id":"01a2ca31314f742dd12d5c5088963ca1402bdf7ded16","state":"denied","reason":null,"since":1798688551247,"expires":1798692181000,"digest":"c4c91bf25385b6c8c433f7307e61ff2f483752fc9a1ed64e45e84a809ee4e0f3","spans_runs":true,"asker":{"receipt":"01a2ca31314666a5202f5e17f3b0998a58abd8e4dcfe","scope":{"run":"revoked","request":"6070e4d2f22847e668cdd250edd55e55fa8f9d855e1ea1956910500eff2ef9b9"},"action":null,"parents":[],"session":"chat","user":"ada","since":1798688551250,"log":1,"request_id":155,"deadline":1798688551244,"decoded_size":97},"holder":null,"asked":["treasury"],"people":[],"others":[],"approvals":[{"guardrail":"treasury","clearance":"33cc3dd6260c8f6f3db86867c50164e6808905510abbf80d2f36622e960e7511","given":1798688551295,"expires":1798692181000},{"guardrail":"treasury","clearance":"b1185b54c1aa3cf21abb93f5ad01b7e61a31f6b211dd70a87f2096276e4bd766","given":1798688551336,"expires":1798692181000}],"claim":null,"notices":[]}	\N	\N
\.


--
-- Data for Name: record_groups; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.record_groups (log, first_seq, records, checkpoint) FROM stdin;
1	278	{"seq":278,"time":"2026-12-31T03:42:29.188306Z","event":"outcome","receipt":"01a2ca31293ab3cf26b55f405807de336415b7f4cbf2","run":"cleared","request":"80f79b752a64227d0e555e1dbb7973ca46e162775e3bcf81ed2189e1d46e40d8","content":"aa80fd6295d6c6c4a3fbd09c2e8b8e9e320f636545bfc6c1422f6d033ad2904a","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":4686,"prev":"60c6a801"}\n{"seq":279,"time":"2026-12-31T03:42:29.194581Z","event":"release","receipt":"01a2ca3129456f8fbf413c626efae899a59fd33ef75c","run":"cleared","request":"80f79b752a64227d0e555e1dbb7973ca46e162775e3bcf81ed2189e1d46e40d8","content":"aa80fd6295d6c6c4a3fbd09c2e8b8e9e320f636545bfc6c1422f6d033ad2904a","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["de24759f0e2b8468250b88b54e35249649b79c98854eea27a73a0f975c805cc6"],"held_us":0,"prev":"d745f818"}\n	holdshort/8a396553fdb96470\n280\n/R03IxZ2BY63lWFDaV4ZNpNfv8o++nm0hDKazLbeFKE=\n\n— holdshort/8a396553fdb96470 1o3QASobwCkuQMf0W+8FA73e4dmI9ueCMQ0vpt1jO4MAkFwARsfLPp+6SFm4mj+hxGgMIlkU33upX1rojiWkzJxyXAs=\n
1	280	{"seq":280,"time":"2026-12-31T03:42:29.198717Z","event":"outcome","receipt":"01a2ca3129456f8fbf413c626efae899a59fd33ef75c","run":"cleared","request":"80f79b752a64227d0e555e1dbb7973ca46e162775e3bcf81ed2189e1d46e40d8","content":"aa80fd6295d6c6c4a3fbd09c2e8b8e9e320f636545bfc6c1422f6d033ad2904a","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":4480,"prev":"12368124"}\n	holdshort/8a396553fdb96470\n281\nKuZlGFKQWQLf1dkPOGaBidK5ajhdvb8j1QiRwYYzM4k=\n\n— holdshort/8a396553fdb96470 1o3QAZjDFEe+Dbjq2yTw9/+viQq5Zn/E6sIp7/GcWBiYO2EtHvHBPj5HPhAoFXxUIT0LeGi/WLYLQ3JCXIV3bPb8iAg=\n
1	281	{"seq":281,"time":"2026-12-31T03:42:29.399950Z","event":"clearance","id":"043d1ab311e5b7c93210bf906f4058c9f870dd6adb28142f5155604c157cf839","guardrail":"input","verdict":"start","run":"spent","agent":"billing","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0OSwiZXhwIjo0OTUyMjg4NTQ5LCJqdGkiOiIxZjhiNWFjOTY1YTM0YjNhY2VmYmY2NzMiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJzcGVudCIsImFnZW50IjoiYmlsbGluZyJ9.b1KRnvB9Vs3tg6_hA6hHhM-FZpkWq74ZxoyweoW9bc3HejcwbgpcsiUULVCFQUpgtX0Wl6_q3qfJTxISOO33Dw","prev":"79a9b6a2"}\n	holdshort/8a396553fdb96470\n282\n5JoJGOjdGeiPmkOjaHGdT/l9o8mDPNFOljF4DYcGEuE=\n\n— holdshort/8a396553fdb96470 1o3QAXQX+VsuaiGKmmjqcqxAGEEV3b0JefcxjT2BIzbry0cbMAC6XupziQQm32gw4Z54lgjZ8Vy00ae9v5EXUITtAgw=\n
1	282	{"seq":282,"time":"2026-12-31T03:42:29.417141Z","event":"drop","receipt":"01a2ca312a207fbf555276d917c329c13544e380e880","run":"spent","request":"63dfacc5ef7b52d2c10dc785343b3af8373483b156fdab0d3e0589658c2918b4","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"stage":"request","code":"clearance_timeout","prev":"445eebdd"}\n	holdshort/8a396553fdb96470\n283\nRngDMmaJMz/fUt7KtoDG3hTzjQThA4WQSx7HTdlLZV0=\n\n— holdshort/8a396553fdb96470 1o3QASrapo6Ga93JLhwjCa4geaDuGidQJnU3TzUWQYg4BotwknDTaAACFTFtpZ+89uxvpZFCoFEwrBlDyE25Qx9CSQc=\n
1	283	{"seq":283,"time":"2026-12-31T03:42:29.486788Z","event":"clearance","id":"136294fb85d8bb9bf2375f36e8dd06e60028c491c0f0f4d3f5c9dcd2d26bc506","guardrail":"input","verdict":"allow","run":"spent","request":"63dfacc5ef7b52d2c10dc785343b3af8373483b156fdab0d3e0589658c2918b4","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0OSwiZXhwIjo0OTUyMjg4NTQ5LCJqdGkiOiIxOWMwZWYzOTVkMjI2ZDk3YmRkNDcwYzMiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJzcGVudCIsInJlcXVlc3QiOiI2M2RmYWNjNWVmN2I1MmQyYzEwZGM3ODUzNDNiM2FmODM3MzQ4M2IxNTZmZGFiMGQzZTA1ODk2NThjMjkxOGI0In0.jOT0NGD6Mo5nDke0cm2Iz6-rdUmG9X82iJYlfM5dVfFCoMQfVTCRWbgiIJb-oLX6fXFTzycXmPO_PGwOqdXOBw","prev":"9bd99f74"}\n	holdshort/8a396553fdb96470\n284\nljpSfQYSkTP7G86XLo8pS1IoVVHT04LbX4B9I+aqU+U=\n\n— holdshort/8a396553fdb96470 1o3QASSmz+7cg+je1cBqg5NwAGx/lXbWV6sKRXGfzviLmEy2kjKpyaSCLbWXVn8Z/lzRVxavnsxasEmLNWW5STdNxwk=\n
1	284	{"seq":284,"time":"2026-12-31T03:42:29.496426Z","event":"clearance","id":"77a129b0d92ebb61fd9b3adb7e27ee3d6697af340393e3e1e2875e9549bb8e32","guardrail":"input","verdict":"start","run":"unspent","agent":"billing","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0OSwiZXhwIjo0OTUyMjg4NTQ5LCJqdGkiOiJmN2ZjNjhjY2NlYzI3MWIyZWJlYjVlZmEiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJ1bnNwZW50IiwiYWdlbnQiOiJiaWxsaW5nIn0.NJvRT6Nc5qW8qa5_cEvJRjmCHqKLjP5mph-sGCAEYzQDfY2z-ucwhVMnIUuEdQiDHmADYaONi38o4m3tEUgdAA","prev":"d20ec61c"}\n	holdshort/8a396553fdb96470\n285\nTapBzKF0xWGHMtqcSPd171qCkOQAkvmuWNqfypNbzqg=\n\n— holdshort/8a396553fdb96470 1o3QAW4v5EJaqzdUjnwA8HHXnqIrEcvVOQZkTFws+wkQaL3C42nFevSjEjmXe3b++Nj0KY36Q5yYwnS2bFu7GiScpQ4=\n
1	285	{"seq":285,"time":"2026-12-31T03:42:29.511909Z","event":"drop","receipt":"01a2ca312a80a0dcec91a6a190be7b7231bd94447a38","run":"unspent","request":"b29ae96a37cab4e7d9067637ab53fe53bc1a2b86cd5f89c53cf5e6aa0f1a6a3e","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"stage":"request","code":"clearance_timeout","prev":"5f5ebc28"}\n	holdshort/8a396553fdb96470\n286\nqZk48QCjDYPGxZWIqdyZSPcFXAkABrvSw1oO1kM7ivQ=\n\n— holdshort/8a396553fdb96470 1o3QAZsHki2ugwFYDrV1NfwKDeTyWjxrGmT5SIUCxJhShoaZoJp+VloBHAXTdE/LSsOh+v8Si8Zckgx9uOdXFbSp7wY=\n
1	286	{"seq":286,"time":"2026-12-31T03:42:29.582379Z","event":"clearance","id":"071a7b88bf99d41751c3a29631dff928d91fa791afff7533b5b59d2832dc3e73","guardrail":"input","verdict":"allow","run":"unspent","request":"b29ae96a37cab4e7d9067637ab53fe53bc1a2b86cd5f89c53cf5e6aa0f1a6a3e","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU0OSwiZXhwIjo0OTUyMjg4NTQ5LCJqdGkiOiIwNTE1Y2U4YzljMTg0ZGNkZjA5ZTViNDQiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJ1bnNwZW50IiwicmVxdWVzdCI6ImIyOWFlOTZhMzdjYWI0ZTdkOTA2NzYzN2FiNTNmZTUzYmMxYTJiODZjZDVmODljNTNjZjVlNmFhMGYxYTZhM2UifQ.SZBcLKnTiZHMTgdcBoduuvHUssv7hsR_beeM-VTZyOu-1dyXNHX5wFHSi0zB-KZrEn4uB2ryYsadJ1l0pPpGDQ","prev":"1c1bbc75"}\n	holdshort/8a396553fdb96470\n287\nBacOWB4nfZL9+nsnh8QuvItGa7i/kFX6WPiC/6QFcHk=\n\n— holdshort/8a396553fdb96470 1o3QAVsI0b+nfYHInvCphr/AgjeQfdI+k2WnkOTShkt6gV0V5eyresx5j9VWFxbHAXdPFhF4xYrIfKuQhcDlWXGgSQw=\n
1	287	{"seq":287,"time":"2026-12-31T03:42:29.593205Z","event":"release","receipt":"01a2ca312ad3fc41984ae4b78a7c1e96e9435cb91f9c","run":"spent","request":"63dfacc5ef7b52d2c10dc785343b3af8373483b156fdab0d3e0589658c2918b4","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["136294fb85d8bb9bf2375f36e8dd06e60028c491c0f0f4d3f5c9dcd2d26bc506"],"held_us":0,"prev":"4285b5d6"}\n	holdshort/8a396553fdb96470\n288\nnpZ4HAmrksitPStdUeirPznazdgzGXPmfAr0DoFrJHo=\n\n— holdshort/8a396553fdb96470 1o3QAZZlLin7/Gq+xrrIXS3FmN3BXXWZat/aBa1/hTGqbfzPPX28R6mDClNn2h9kqcRx1d5J6/e8i+x+9zeIBiPZvQA=\n
1	288	{"seq":288,"time":"2026-12-31T03:42:29.598650Z","event":"outcome","receipt":"01a2ca312ad3fc41984ae4b78a7c1e96e9435cb91f9c","run":"spent","request":"63dfacc5ef7b52d2c10dc785343b3af8373483b156fdab0d3e0589658c2918b4","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":5824,"prev":"60b68cd2"}\n{"seq":289,"time":"2026-12-31T03:42:29.609417Z","event":"release","receipt":"01a2ca312adf23afc35bbd394ab9282cddb024ededaf","run":"keyed","key":"lost","request":"c8163c5222b2b93fbbe368fe68ed1a2ca6c14e0550ff115517f25a54c9a46024","content":"b21f3beae494538d4928d163f9d96a3231a08fe31763cfd2e36a7761c5df1dad","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/lost","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["63e666d5695425c863d47e64dcda2b957cb357a52b91024df6d8948a3a538470"],"held_us":0,"prev":"de211678"}\n	holdshort/8a396553fdb96470\n290\n0tC6ziqYjm33DwRI0d7RVB86pQ23I/tuZxKWxyudbVE=\n\n— holdshort/8a396553fdb96470 1o3QAV5WwE9IG5vZz2cgDw2Qp5HA7XrADvVZ/DnVdgrLDW+IFtw23CMRItpYiShCw86uSQSI0J7tCSHkT8qSRlGKbAQ=\n
1	290	{"seq":290,"time":"2026-12-31T03:42:29.615618Z","event":"outcome","receipt":"01a2ca312adf23afc35bbd394ab9282cddb024ededaf","run":"keyed","key":"lost","request":"c8163c5222b2b93fbbe368fe68ed1a2ca6c14e0550ff115517f25a54c9a46024","content":"b21f3beae494538d4928d163f9d96a3231a08fe31763cfd2e36a7761c5df1dad","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/lost","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"outcome":"unknown","code":"upstream_failed","upstream_us":6562,"prev":"ddb0ea36"}\n{"seq":291,"time":"2026-12-31T03:42:29.624158Z","event":"release","receipt":"01a2ca312af168d169a4b0f6051b56febfe44942089a","run":"keyed","key":"answered","request":"cdd1beaa2b3a4fa9cf65166cd2932592d364837d8fd84d235d0983683f983067","content":"aa80fd6295d6c6c4a3fbd09c2e8b8e9e320f636545bfc6c1422f6d033ad2904a","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["63e666d5695425c863d47e64dcda2b957cb357a52b91024df6d8948a3a538470"],"held_us":0,"prev":"44fd24b7"}\n	holdshort/8a396553fdb96470\n292\nz1/T7+UfhovlO6muTE154fTuIxw9yujAIZfPOsHdbZQ=\n\n— holdshort/8a396553fdb96470 1o3QAdpbTfeoRfKd/p/Slh+Lah27cnU/oIsJnIJc1pQrnp0LtwXQ+AJI2Ku11YgP+x5MeMUe4U/E0eZt+O4Mv34G4QM=\n
1	292	{"seq":292,"time":"2026-12-31T03:42:29.632967Z","event":"outcome","receipt":"01a2ca312af168d169a4b0f6051b56febfe44942089a","run":"keyed","key":"answered","request":"cdd1beaa2b3a4fa9cf65166cd2932592d364837d8fd84d235d0983683f983067","content":"aa80fd6295d6c6c4a3fbd09c2e8b8e9e320f636545bfc6c1422f6d033ad2904a","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":9129,"prev":"4fe6bba2"}\n	holdshort/8a396553fdb96470\n293\nPZwGvdIL3a9TSIAJ+vbjZyiEtphOmhlvosCNtwMwIyQ=\n\n— holdshort/8a396553fdb96470 1o3QAWbUao4A7dAGWYRpRiaY3doN1kZHbhOw/MXnHNsRkqtq0OkzClQSrZSnzFoF2rhKBIsmC4nV/ohoMY2y2WPf2AI=\n
1	293	{"seq":293,"time":"2026-12-31T03:42:29.642589Z","event":"release","receipt":"01a2ca312b065870fc8c9c6b3126fab67eb678256814","run":"child","request":"e099f9efaa557b8fa18941d6dae4637afbdd7a1ce1c605fae399b4af4a9ac69d","content":"aa80fd6295d6c6c4a3fbd09c2e8b8e9e320f636545bfc6c1422f6d033ad2904a","session":"talk","agent":"refunds","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["f3280ee0c0d601b4a3fbb330528b0350df6c880c1a7a9c7acb34bb5f14ee2b78","de24759f0e2b8468250b88b54e35249649b79c98854eea27a73a0f975c805cc6"],"held_us":0,"prev":"58d6dafb"}\n	holdshort/8a396553fdb96470\n294\neoBPPL5FUOehGLeDhUklVLIc2PRhSZOQ/TKVrUQ3Lw8=\n\n— holdshort/8a396553fdb96470 1o3QAecX5lxjZWIQQ0lf+O1GX75gng7CerLHEcShdiWQ2+Qp6dqUmU1wVDRrthcWnUwtL1eu/kWRLrsAVIWPN/mjPQU=\n
1	294	{"seq":294,"time":"2026-12-31T03:42:29.648573Z","event":"outcome","receipt":"01a2ca312b065870fc8c9c6b3126fab67eb678256814","run":"child","request":"e099f9efaa557b8fa18941d6dae4637afbdd7a1ce1c605fae399b4af4a9ac69d","content":"aa80fd6295d6c6c4a3fbd09c2e8b8e9e320f636545bfc6c1422f6d033ad2904a","session":"talk","agent":"refunds","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":6313,"prev":"af006f2b"}\n	holdshort/8a396553fdb96470\n295\n76fU6pfDA7YiH1P6DXZcEN2PNAh9YvdZQCNvg7GudnY=\n\n— holdshort/8a396553fdb96470 1o3QAfgIwLO5ibKZDafEZ8YzhNTtaQ/LMGlQqUi9l/04El2+dYH9eyHAY8kX/N2BVDBNHeUwGqqs+8cVlbJHLf25+Qo=\n
1	295	{"seq":295,"time":"2026-12-31T03:42:29.738379Z","event":"release","receipt":"01a2ca312b644a13fd6767f2dae81660a175be5499ea","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["de24759f0e2b8468250b88b54e35249649b79c98854eea27a73a0f975c805cc6"],"held_us":0,"prev":"b2b2ce2f"}\n{"seq":296,"time":"2026-12-31T03:42:29.738395Z","event":"release","receipt":"01a2ca312b659b6b419ba912839386a1260f73490511","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["de24759f0e2b8468250b88b54e35249649b79c98854eea27a73a0f975c805cc6"],"held_us":0,"prev":"a8fb4551"}\n{"seq":297,"time":"2026-12-31T03:42:29.738398Z","event":"release","receipt":"01a2ca312b676345b4b6ac6295832196b0d4961ed548","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["de24759f0e2b8468250b88b54e35249649b79c98854eea27a73a0f975c805cc6"],"held_us":0,"prev":"2647391c"}\n	holdshort/8a396553fdb96470\n298\nSDKpXliT7H9GYmRlWwa4gBUK2YIA11QDqZDxglJ169Q=\n\n— holdshort/8a396553fdb96470 1o3QAQoxbZa2NV0WfQTEOJd81ek/Szue9cC7hw01zbZi8BZwoTdipu2KlfAs/NbYNeP7JA5JsNRh1spSZgNgJJR3iAw=\n
1	298	{"seq":298,"time":"2026-12-31T03:42:30.741409Z","event":"release","receipt":"01a2ca312b6851583cf52238b85e9da3e1ed92c68acf","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["de24759f0e2b8468250b88b54e35249649b79c98854eea27a73a0f975c805cc6"],"held_us":0,"prev":"8bbc6f3a"}\n{"seq":299,"time":"2026-12-31T03:42:30.741425Z","event":"release","receipt":"01a2ca312b6947ac5d8129b5fe5246bac59df89e3a6f","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["de24759f0e2b8468250b88b54e35249649b79c98854eea27a73a0f975c805cc6"],"held_us":0,"prev":"d56bf44c"}\n{"seq":300,"time":"2026-12-31T03:42:30.741429Z","event":"release","receipt":"01a2ca312b6a1b806b47904ac1acbdca2ec67645947f","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["de24759f0e2b8468250b88b54e35249649b79c98854eea27a73a0f975c805cc6"],"held_us":0,"prev":"aa0d4ab1"}\n{"seq":301,"time":"2026-12-31T03:42:30.741433Z","event":"release","receipt":"01a2ca312b6b7ce5fb437ebc9efd0bb791bd05f4a71e","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["de24759f0e2b8468250b88b54e35249649b79c98854eea27a73a0f975c805cc6"],"held_us":0,"prev":"0c61c04a"}\n{"seq":302,"time":"2026-12-31T03:42:30.741437Z","event":"release","receipt":"01a2ca312b6cf27a73c9ea5ef830407e06b865b7e859","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["de24759f0e2b8468250b88b54e35249649b79c98854eea27a73a0f975c805cc6"],"held_us":0,"prev":"a5717dc8"}\n{"seq":303,"time":"2026-12-31T03:42:30.741441Z","event":"release","receipt":"01a2ca312b6d995a4b0563e02fcdb2a331b103ac41e5","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["de24759f0e2b8468250b88b54e35249649b79c98854eea27a73a0f975c805cc6"],"held_us":0,"prev":"a3a4dbac"}\n{"seq":304,"time":"2026-12-31T03:42:30.741444Z","event":"release","receipt":"01a2ca312b6d87f462ea291c692d593e7f248d90f068","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["de24759f0e2b8468250b88b54e35249649b79c98854eea27a73a0f975c805cc6"],"held_us":0,"prev":"e9e6d018"}\n{"seq":305,"time":"2026-12-31T03:42:30.741447Z","event":"release","receipt":"01a2ca312b6e0daf1ff5c2a225d872619f5c1de0997b","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["de24759f0e2b8468250b88b54e35249649b79c98854eea27a73a0f975c805cc6"],"held_us":0,"prev":"e265c3d4"}\n{"seq":306,"time":"2026-12-31T03:42:30.741451Z","event":"release","receipt":"01a2ca312b6e7bc9de2df0a90dd7e098e9d87c225b12","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["de24759f0e2b8468250b88b54e35249649b79c98854eea27a73a0f975c805cc6"],"held_us":0,"prev":"1f3e6874"}\n	holdshort/8a396553fdb96470\n307\nk5pPnwOBpgHeplsDdy0aPhFsv37EzrLy5uqehwK6jgM=\n\n— holdshort/8a396553fdb96470 1o3QAWy8kZxu54RSitrKD2Tvalgb9gzazzUUqahSDMvNDX2keJOKMYUcZoaB6QdtzsXCfOGDnf0tM8CSZaTmXFW39Q8=\n
1	307	{"seq":307,"time":"2026-12-31T03:42:30.741793Z","event":"outcome","receipt":"01a2ca312b659b6b419ba912839386a1260f73490511","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":1003771,"prev":"2dee6ea3"}\n{"seq":308,"time":"2026-12-31T03:42:30.742353Z","event":"outcome","receipt":"01a2ca312b644a13fd6767f2dae81660a175be5499ea","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":1004358,"prev":"51f85078"}\n{"seq":309,"time":"2026-12-31T03:42:30.742787Z","event":"outcome","receipt":"01a2ca312b676345b4b6ac6295832196b0d4961ed548","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":1004793,"prev":"e88ea141"}\n{"seq":310,"time":"2026-12-31T03:42:30.747985Z","event":"outcome","receipt":"01a2ca312b6b7ce5fb437ebc9efd0bb791bd05f4a71e","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":7785,"prev":"ad42161f"}\n{"seq":311,"time":"2026-12-31T03:42:30.748842Z","event":"outcome","receipt":"01a2ca312b6947ac5d8129b5fe5246bac59df89e3a6f","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":8644,"prev":"fcbb9a95"}\n{"seq":312,"time":"2026-12-31T03:42:30.749193Z","event":"outcome","receipt":"01a2ca312b6851583cf52238b85e9da3e1ed92c68acf","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":9011,"prev":"2a8e3f82"}\n{"seq":313,"time":"2026-12-31T03:42:30.750093Z","event":"outcome","receipt":"01a2ca312b6e7bc9de2df0a90dd7e098e9d87c225b12","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":9908,"prev":"2cfc000f"}\n{"seq":314,"time":"2026-12-31T03:42:30.750592Z","event":"outcome","receipt":"01a2ca312b6d87f462ea291c692d593e7f248d90f068","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":10407,"prev":"67401689"}\n{"seq":315,"time":"2026-12-31T03:42:30.751452Z","event":"outcome","receipt":"01a2ca312b6d995a4b0563e02fcdb2a331b103ac41e5","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":11267,"prev":"48fe919c"}\n{"seq":316,"time":"2026-12-31T03:42:30.751786Z","event":"outcome","receipt":"01a2ca312b6cf27a73c9ea5ef830407e06b865b7e859","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":11604,"prev":"21ae94ae"}\n{"seq":317,"time":"2026-12-31T03:42:30.752526Z","event":"outcome","receipt":"01a2ca312b6a1b806b47904ac1acbdca2ec67645947f","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":12340,"prev":"79677dfe"}\n{"seq":318,"time":"2026-12-31T03:42:30.752843Z","event":"outcome","receipt":"01a2ca312b6e0daf1ff5c2a225d872619f5c1de0997b","run":"cleared","request":"4af5853d589130678200d6c6a70929a6627e0de9ddd955fdd65ae3fad27dfb58","content":"942fe6e0d63b81289c62c24559b3b09dc3b3784139d63da503325a70f2a02053","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/together","rule":"payments","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":12658,"prev":"7982b0a7"}\n{"seq":319,"time":"2026-12-31T03:42:30.757195Z","event":"clearance","id":"a6a7e569854e252f7655697cdba1a39ca82646238a55db7096c43022d1c05900","guardrail":"input","verdict":"start","run":"next","session":"chat","agent":"billing","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MCwiZXhwIjo0OTUyMjg4NTUwLCJqdGkiOiJmNTY5OTAxZTlmNjMxY2FlNjY4ZDNlMmEiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJuZXh0IiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.GJBU9tp-cJS0lQUNFli9kc7DwgJXXXmA-5gcJBA_-RqXDumNip3l_lhQaXzVNejzuBUIh5DwAxw0InI_SiFiDQ","prev":"18d58467"}\n	holdshort/8a396553fdb96470\n320\nzjHiYBBXsggb1AiLKBDjSgrcJa4GTvmZRbJvRxXDO8Y=\n\n— holdshort/8a396553fdb96470 1o3QAVQdKF08OMZyBaknmgyXYTvFLIP0F4UnOzJ6eNrBz7TiqtgzWh8/HyLPvmTlrxiM5sB/TBIhfwpQQ2nlku8rCw4=\n
1	320	{"seq":320,"time":"2026-12-31T03:42:30.771957Z","event":"clearance","id":"6a608e5930d0c7864a91308696f73d9afd2db9bfe60d791899e7fc310af1b23d","guardrail":"input","verdict":"start","run":"later","session":"chat","agent":"billing","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MCwiZXhwIjo0OTUyMjg4NTUwLCJqdGkiOiI3MDkxODFlNzc4NTMwYmVkYzA0YTJkMWIiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJsYXRlciIsImFnZW50IjoiYmlsbGluZyIsInNlc3Npb24iOiJjaGF0IiwidXNlciI6ImFkYSJ9.BU_fBtobS7JJOQU--KCw0om8xr5_B3W2bYkMbNMmnzN3oBo_hQBoum8UiteNy0qED229YIkRq_SmHscP0OabCA","prev":"468414f7"}\n	holdshort/8a396553fdb96470\n321\n3ZQ5SenUW0Bfx/phg/0tbXxIzkrrB4N8bzgWWLAUyWU=\n\n— holdshort/8a396553fdb96470 1o3QAWBE4DyeRRNjJJa8U1sUADvykEA0F3s23pGJaqvjNbgZdNp+BPrM0QXhLNIj+PbTcLCOiNAO4N/NwIsc8aVDDQ0=\n
1	321	{"seq":321,"time":"2026-12-31T03:42:30.782558Z","event":"clearance","id":"a6956591e7fec5584bbe11074b606307040ab1425f93fec2849d5894b26e7da7","guardrail":"input","verdict":"start","run":"unanswered","session":"chat","agent":"billing","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MCwiZXhwIjo0OTUyMjg4NTUwLCJqdGkiOiIzMzA2M2IwYWJmNzJlODUzNmI3MGI1ZDkiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJ1bmFuc3dlcmVkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.qvg_SJTNVxv3XVoOvGFtzdZnWYCtCjAVZQQJ7vPkqB9cBSoIWqafTyum7qOknzTmKEuH87G3gzOXDYoOYShaDQ","prev":"647c8af9"}\n	holdshort/8a396553fdb96470\n322\nqRh8KiVglDX3hklp0jqFEjHMgjqTsNK6+CXGYQ4VU+E=\n\n— holdshort/8a396553fdb96470 1o3QAXP9c5HlvYkIWsd4siYF9Sir3+JeDYmnJghrWegc2QRXsM7QvNp2KM8pV5Lj7Ercm5R1REW/uYsfjBIkbM2QfgM=\n
1	322	{"seq":322,"time":"2026-12-31T03:42:30.798064Z","event":"drop","receipt":"01a2ca312f86a9099d61b02cb36e5530a14d207bc284","run":"unanswered","request":"b0ff3b894b73761633af2c342bc5a91487ba19622b8263d3f831b8e9d5ac29b4","content":"b4f778a2cf93e2bd6458741d13bc02a8892d8d1f964d6df7054cb324b168d196","session":"chat","agent":"billing","user":"ada","method":"POST","host":"shop.example.com","port":80,"path":"/refunds","rule":"refunds","fields":{"amount":1},"policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","stage":"request","code":"approval_pending","prev":"af85fdb0"}\n	holdshort/8a396553fdb96470\n323\n/YMF7oLGro+plkw/nS0ClNR4tRJlRIMhK/R+KDMHd54=\n\n— holdshort/8a396553fdb96470 1o3QARqqJxcnfTzlX/urM5p4Z974cp0xug8xx6XC4wavTqC6TrXHP10p/DDJmJH2uJZusqPsZlM2Z+vRFs+00W0CKwY=\n
1	323	{"seq":323,"time":"2026-12-31T03:42:30.828929Z","event":"clearance","id":"6bdc153a45d2c50dfc94fd5c7e7bfa1812da3d12d31e5cd447af4e7f6caa4b20","guardrail":"input","verdict":"end","run":"unanswered","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MCwiZXhwIjo0OTUyMjg4NTUwLCJqdGkiOiIxODcxMTM0ZTgzZjAzYzNiMGFlYmJmNTEiLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoidW5hbnN3ZXJlZCJ9.bwZNkVQEth1Ro3KRb9YOW6G0FxZ3PiNgRo-FMRdZ64iFY8zwVBN4-TN5v_1XzY738JK86qJ-vonlc9uReGzLAA","prev":"a479949c"}\n	holdshort/8a396553fdb96470\n324\nKn8w+VrFkEclckoJuANzH+JzvrRjYg3+SOgP9Fzw5Q8=\n\n— holdshort/8a396553fdb96470 1o3QASNdU1NFbwNHFe/xPM3DLMA37rF92KPhYL8D/KlU3lnBmcUAgYUSHUQgMIki1RrCb6lt+aiZvnMuDawt1jh31wA=\n
1	324	{"seq":324,"time":"2026-12-31T03:42:30.838083Z","event":"clearance","id":"c4c9a9c0535c40882d1103914189ba1f336269b0c61339e66a26a35b61871347","guardrail":"input","verdict":"start","run":"half-approved","session":"chat","agent":"billing","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MCwiZXhwIjo0OTUyMjg4NTUwLCJqdGkiOiJhN2YzZWZhMTEwYmY3ZmZiMWEyYzMzMGIiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJoYWxmLWFwcHJvdmVkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.Ba26rLSDsdDfYv0inOEEs8vJOasz3jO_DTnhBrU1NFmZp_Effvcyfpt_QdOSC_W1j4EjTxL37TjigimXwmESAQ","prev":"62f367d9"}\n	holdshort/8a396553fdb96470\n325\nJo7r01bVb2kT0EbDOdjONobvlEaHNL33d8AJLlnWCIw=\n\n— holdshort/8a396553fdb96470 1o3QATGLmB9IlTPUbB0yzR/nGKLRKgV4iCEfjxppttg1WPnCQxz6fyQ4kSP1QxyMynRUsDdvqOj2ANmeu9bpSC4MuA4=\n
1	325	{"seq":325,"time":"2026-12-31T03:42:30.850970Z","event":"drop","receipt":"01a2ca312fbc25fa570f3c2b700cce5958f598406cc9","run":"half-approved","request":"820c8d9f0beb60bf31eb3cf94cd7c1117a7ac8007e32803ada4c937e58d0420e","content":"f2f795f04ce6d9c1bef92c6725bbeca7c62467bce79cbe12a525e1bcb372c15d","session":"chat","agent":"billing","user":"ada","method":"POST","host":"shop.example.com","port":80,"path":"/refunds","rule":"refunds","fields":{"amount":2},"policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","stage":"request","code":"approval_pending","prev":"1a14ad90"}\n	holdshort/8a396553fdb96470\n326\n4vCRDvgdOowQbFbcAeQFfupluM2EBVZ4wZwDjrziitc=\n\n— holdshort/8a396553fdb96470 1o3QAQex45GXZbFNSeyPTDxbNkJPao1H4GOh3H/mmWVNCLFLlDrBpgoT89I/hDpEkNmFCYHxwhcs2mWWCHRQxv1H0Ac=\n
1	334	{"seq":334,"time":"2026-12-31T03:42:31.067014Z","event":"drop","receipt":"01a2ca3130957126dfd67c3de47017905bf4136d47ea","run":"used","request":"cbfa8043a006fc72e878c772ff6a364b5bb356157890d086b0af1be417b94123","content":"9dd5a454b55bf3aadb7ef72854096bc261448f2fc5656858d302f6789f797c08","session":"chat","agent":"billing","user":"ada","method":"POST","host":"shop.example.com","port":80,"path":"/refunds","rule":"refunds","fields":{"amount":4},"policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","stage":"request","code":"approval_pending","prev":"105a4539"}\n	holdshort/8a396553fdb96470\n335\nRxeKD9mIJkuXhpDux//YStDGV/mVGFXvx7hjsRZmvkE=\n\n— holdshort/8a396553fdb96470 1o3QAaSsg12ziuxNnm2wEamD0oyTWB1FSpttKNG1fqkoChV+7ZF39+fQd3Bxr5UrkcykjQ/LMBq2kdDRDShWziKqAQs=\n
1	326	{"seq":326,"time":"2026-12-31T03:42:30.891458Z","event":"clearance","id":"9dfa0f9ee3dd987292ab368de6a94fc75d342dcd86a574aa7e6c7e1fcaf687d8","guardrail":"treasury","verdict":"allow","request":"f19993b2c6deae75a9041292706fc091fb1ca8378e84bd2aa1e52f2f8c0b1498","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MCwiZXhwIjoxNzk4NjkyMTUwLCJqdGkiOiJiN2VjNWVjY2I3MjRiNmVhOWVkNjUyZjcyOWE1MTk0YSIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiJmMTk5OTNiMmM2ZGVhZTc1YTkwNDEyOTI3MDZmYzA5MWZiMWNhODM3OGU4NGJkMmFhMWU1MmYyZjhjMGIxNDk4IiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiY29udHJvbGxlciJ9.hDaT_nX-Pq0n8p9JnbaymF_-YEP73Pq86he9n-Te6fVTRGHW4OyvCEekxSgIyl2LJtuu_x5Mulkt40IyC-2zBQ","who":"controller","why":"It matches the order.","operator":"controller","prev":"c6767871"}\n	holdshort/8a396553fdb96470\n327\nnhMyQ0y/0cZUPhnv2ZOp1EsbFVVyoqOd8WX70PFGwRs=\n\n— holdshort/8a396553fdb96470 1o3QAbcabwbwbGXl9UDUwJpCh2ZzAIxcLvObc7AsoOC4e9PJGTA8d6xmoF0YKgZiOh6OFyEbCg39O0yTl/aPiGlXUQM=\n
1	327	{"seq":327,"time":"2026-12-31T03:42:30.903588Z","event":"clearance","id":"ca102895f0f38d8173175efcea28a0cad39826f8bc3acddee803c6dd65fdfc7a","guardrail":"input","verdict":"end","run":"half-approved","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MCwiZXhwIjo0OTUyMjg4NTUwLCJqdGkiOiJhMzNmZWIzYTY5NWZkOTA4ZDcyYzZlYTAiLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoiaGFsZi1hcHByb3ZlZCJ9.TUlVUlHjIWvA4Lp-cYEN3kFalb6XWUDR_ZTUxAhulRKWEj7yvqYm8P-QMeMO-DqhpFqiYgAyQERqclFEV2FmAg","prev":"01e42a3b"}\n	holdshort/8a396553fdb96470\n328\nIEoM+5qNUjF9QUSCXk60QzVYBQUq1LJ407OjhAIBup4=\n\n— holdshort/8a396553fdb96470 1o3QAUBli7PsL8mio9VZCIj0ZUaEuoe0gXXHoW/VjeEVmlyVv+EgSZVGWzM9of+TGs0OxvMCp8R+7JtHScR5jOusQAk=\n
1	328	{"seq":328,"time":"2026-12-31T03:42:30.912444Z","event":"clearance","id":"44abf244dfedfb824987fb4bb62e2ba1cfa4e72a61191ec08937516bf1246629","guardrail":"input","verdict":"start","run":"approved","session":"chat","agent":"billing","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MCwiZXhwIjo0OTUyMjg4NTUwLCJqdGkiOiI0NTQ5NzNjZWYyOTAxZmM2YTZhZTczZDciLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJhcHByb3ZlZCIsImFnZW50IjoiYmlsbGluZyIsInNlc3Npb24iOiJjaGF0IiwidXNlciI6ImFkYSJ9.t1jxY16OXBp9MfGj31HErO-t1p42VCpUl5Yip3jXA1Bye-NFIDgcmMg4jaIfSZjPf5T52Iv34zFGq8Z0TGbICQ","prev":"1885a4e7"}\n	holdshort/8a396553fdb96470\n329\nA/luQw1x7udtKqle8ehhR8j90V8K+mPQPT7jDAsKST8=\n\n— holdshort/8a396553fdb96470 1o3QAYIiz4XOAqaaU1PfcUa8hL2I4QCJVNNubx/uG0GLGLlamLxLWNMmiFs+GJ0LmdvCV4AGlh4BSNoJqx/mMBK4ngQ=\n
1	329	{"seq":329,"time":"2026-12-31T03:42:30.924383Z","event":"drop","receipt":"01a2ca3130072b2d1724879291583c0bf6adce18651b","run":"approved","request":"022f5c9affbb0b4a4ba68a9ddf747508f36c3dd3f05282722a1060cd420b782c","content":"d5c386e4ab89cf5efefd896617b28166ae85889740d68c3967eac34253a27894","session":"chat","agent":"billing","user":"ada","method":"POST","host":"shop.example.com","port":80,"path":"/refunds","rule":"refunds","fields":{"amount":3},"policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","stage":"request","code":"approval_pending","prev":"2482a657"}\n	holdshort/8a396553fdb96470\n330\nw0ahW4VoCnuSMme2CXKkcPq/Bd7kW/wh4jXq0FcR+LQ=\n\n— holdshort/8a396553fdb96470 1o3QARLXkL7mUKtAtwZG/GhNp7jjaTh3Bhdm2ObmDJ27tLqCJ3ptjumBt852dcxCg327MPJb0vdJEBD8r3LBUV3ggws=\n
1	330	{"seq":330,"time":"2026-12-31T03:42:30.978118Z","event":"clearance","id":"213b010dd92a624f0955a624b8bd11a5a0759ba87ae9ca8fb748f63d945bbaa6","guardrail":"treasury","verdict":"allow","request":"b1566d9a4911fa8a89be9fb785e469d56686af204760546c1254b2555307d1be","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MCwiZXhwIjoxNzk4NjkyMTUwLCJqdGkiOiI5YzA2ZDUwMDM1YzhhNjg1MTNkMDUyMjk2YjZjMDQxOSIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiJiMTU2NmQ5YTQ5MTFmYThhODliZTlmYjc4NWU0NjlkNTY2ODZhZjIwNDc2MDU0NmMxMjU0YjI1NTUzMDdkMWJlIiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiY29udHJvbGxlciJ9.8sPg_c5InduzQxhLg78IaDvpPcseP7sGYoIuuGA5n0nppd_YMW-LdDgmHQMryWo59uCXd-vecP8r1HxWQR-XDg","who":"controller","why":"It matches the order.","operator":"controller","prev":"5ab8ba0f"}\n	holdshort/8a396553fdb96470\n331\ng0g44k6OYfYUqYmmEV/sGHz3VLZgHel/RF3o8UQqVv0=\n\n— holdshort/8a396553fdb96470 1o3QAe1KluXuCnHD8oxDCRczz0oViI/gh0KQ/HfxLgk8Rvpls4NZG3vtK3S03UaTx6S69i2dq1JuLsI12cpsOoBlHQ4=\n
1	331	{"seq":331,"time":"2026-12-31T03:42:31.031839Z","event":"clearance","id":"d711822d55eef954c68a7d1943c6c3c4d12ca70bd631dfc01bf5154a85f59406","guardrail":"treasury","verdict":"allow","request":"b1566d9a4911fa8a89be9fb785e469d56686af204760546c1254b2555307d1be","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjoxNzk4NjkyMTUxLCJqdGkiOiIzNjhiYTE0YTMzZGU2MzI4YmRjODhkNjM2MjdhNDY5YSIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiJiMTU2NmQ5YTQ5MTFmYThhODliZTlmYjc4NWU0NjlkNTY2ODZhZjIwNDc2MDU0NmMxMjU0YjI1NTUzMDdkMWJlIiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiZGVwdXR5In0.qel-bzGjqlG2LgFkFdzfdy8egT7f3yXGo8GaQjE_jnaEpiYJL1vpijqZIJMTlEqwFu6aTCMCQY1plaLG-urYBw","who":"deputy","why":"It matches the order.","operator":"deputy","prev":"aa056073"}\n	holdshort/8a396553fdb96470\n332\nQdtE61m4cD4+chDb+yb5iAUP/7IxHrdYAxgcdn39LQg=\n\n— holdshort/8a396553fdb96470 1o3QAVSQK6A8s2zX4c1ga6i4fpOk5Pxcwu6MWOrIB/iE1Lcvg9c/HGrQ3IVnkJUQORICw9EUIvk4L3qwtStnCPWwVQI=\n
1	332	{"seq":332,"time":"2026-12-31T03:42:31.045702Z","event":"clearance","id":"0fb67f273b6331267b3c44d7365180ebaa903485652c9b7b30eb4f56aa26c8a5","guardrail":"input","verdict":"end","run":"approved","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiI4M2RiY2NmYjBhYzg0M2E1MWY4MmU1YTQiLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoiYXBwcm92ZWQifQ.didY_Q7QZbVY9aIQho1QV31koiq3J3rItoAJ6I978bUg6pPdV1bOgDPCrH0Nr7xJ3KCSaXkq5NOYHV3t25NhCQ","prev":"8f879888"}\n	holdshort/8a396553fdb96470\n333\nqFyKCE4AdHoLbHJGgL+aKc+vWz48OrYy01oQssJwLRw=\n\n— holdshort/8a396553fdb96470 1o3QAW4r5+zK9W3zhnw0Dat1tt+TP+yEgnAuFsMyfeepTr1aDjhvsQjH/AOJ6BVjJB4WYiDo99g7Xba2+mPjE6YfWQI=\n
1	333	{"seq":333,"time":"2026-12-31T03:42:31.054415Z","event":"clearance","id":"b824fe1b7ab6669c152daf994050bc2bc542fde05ef2399339ba9501acb28ded","guardrail":"input","verdict":"start","run":"used","session":"chat","agent":"billing","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiJjNTBiYTgzZjMyZjVmNDEwNDQ2OGFiMjYiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJ1c2VkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.9-gAD8wZ1j-Kz3pQMd23NiJXOaBv-x-_j-laZX7pbnxSzSkPP9opo81dcbEDgiY8NekuZYZh8PPsTvzcT6c5Dg","prev":"c739b677"}\n	holdshort/8a396553fdb96470\n334\nyP73mPfH0O1n1StA0cMAidYg6Fwy+NJh3SZED9b94Y4=\n\n— holdshort/8a396553fdb96470 1o3QAUTq4lOhD3QASnCy0dS5SpDdVPFraALobjZ13dVKSRfCXKAE3uK5mL2Fqv1rZ2v34CksDK7L/JTMSAmjbIo0wQg=\n
1	335	{"seq":335,"time":"2026-12-31T03:42:31.110175Z","event":"clearance","id":"c4feb241137ebfd6d3ff2a9f5ee19fe95b4e5a133f9c0e4728a5933095065049","guardrail":"treasury","verdict":"allow","request":"387f0beff1f2e1f75e0c67734d237d44f5415a72ff20f8423c9e3c8d99c49485","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjoxNzk4NjkyMTUxLCJqdGkiOiJlYmM1YmE4MGFiYzljYjkwMGM0ZGUzMzY4OWI1NzIzMiIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiIzODdmMGJlZmYxZjJlMWY3NWUwYzY3NzM0ZDIzN2Q0NGY1NDE1YTcyZmYyMGY4NDIzYzllM2M4ZDk5YzQ5NDg1IiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiY29udHJvbGxlciJ9.0vTWsN8wOb3_6yJEnCFAjcn5oy5YXYGUc2guXPuvJyYTVp6izg8BR5dPDIXeYtEeQiDv41GHYAQOTvQ5y_x0Aw","who":"controller","why":"It matches the order.","operator":"controller","prev":"fd3dc2da"}\n	holdshort/8a396553fdb96470\n336\nqaVLQYBiydr1riBuP5Zk1U+ReJT7VskiwwkA+/G91vk=\n\n— holdshort/8a396553fdb96470 1o3QAdbFEqwP79s/Pa1UalFyTHxx0e1TILBu5yf6ETCjE5G8mrzMqS3YfyXwWP2hK50o3um8KNMxfWlAjsadNkGpqw4=\n
1	336	{"seq":336,"time":"2026-12-31T03:42:31.157697Z","event":"clearance","id":"bb90ece11296d3f55d7be75e7617e63c92433262de0ad762ba173725d777b9df","guardrail":"treasury","verdict":"allow","request":"387f0beff1f2e1f75e0c67734d237d44f5415a72ff20f8423c9e3c8d99c49485","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjoxNzk4NjkyMTUxLCJqdGkiOiIzYWUzNWM2NzcxZjQ3MzlhMmY5ODljZDE2Y2MxMjFjYyIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiIzODdmMGJlZmYxZjJlMWY3NWUwYzY3NzM0ZDIzN2Q0NGY1NDE1YTcyZmYyMGY4NDIzYzllM2M4ZDk5YzQ5NDg1IiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiZGVwdXR5In0.Y3BB52bfI6YQKfoAkpMy8dFB5fZF91r27mS_w79Ha0IHzMFjeC08tjUis2ZmUfQOknFVzUzbbwJ8rMnuQKIMDw","who":"deputy","why":"It matches the order.","operator":"deputy","prev":"96e61f9a"}\n	holdshort/8a396553fdb96470\n337\nhYypE2vjloQZANlOLqzZxdwDOPiwheQLjHGO7PxF24Q=\n\n— holdshort/8a396553fdb96470 1o3QATE/tY+vNtvVPjMe6JactnfZgoC05Lc0TT8/eC4SHsFyPsJt1MZi2BlwTh1bpw4iv7axFVwsD0GUFkUpoGjyigY=\n
1	337	{"seq":337,"time":"2026-12-31T03:42:31.171010Z","event":"clearance","id":"1068708095cfe529b8dc685fe528e316b959675b252efae7e551f4d2ecc41291","guardrail":"input","verdict":"end","run":"used","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiI3NGJjMDhlY2Q3Mjc4NjY1NWNjZjg1YTQiLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoidXNlZCJ9.hLPH0VKDQP4PQec80uotI6t-0fYfwGHLFl6LubyohjHz0FDNHRgwwn0BEWYKKPRaTbowrR91KGZGksKk0q13Ag","prev":"b13058cc"}\n	holdshort/8a396553fdb96470\n338\nVxWMVbis+pt1Voe3kh1J8gemaVW7J0FbRiViWAEj9dk=\n\n— holdshort/8a396553fdb96470 1o3QATtsR/2XMDQd8wBEy/0TjHJLQfSeL8Q4Ps7yTE6dSKaHOe0qKBAQPcx7JUYPH/sqt/Ahl86tLIVknI6gNv2yIgY=\n
1	338	{"seq":338,"time":"2026-12-31T03:42:31.184418Z","event":"release","receipt":"01a2ca31310856bc7edf10599902e8e4b99567fdd9e3","run":"next","request":"9c4ef73c10cfc6c749f19fdd5a1eb8a90f747b83a49792bc03d48b3961fcc900","content":"9dd5a454b55bf3aadb7ef72854096bc261448f2fc5656858d302f6789f797c08","session":"chat","agent":"billing","user":"ada","method":"POST","host":"shop.example.com","port":80,"path":"/refunds","rule":"refunds","fields":{"amount":4},"policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","stage":"request","required":["treasury"],"clearances":["bb90ece11296d3f55d7be75e7617e63c92433262de0ad762ba173725d777b9df","c4feb241137ebfd6d3ff2a9f5ee19fe95b4e5a133f9c0e4728a5933095065049"],"held_us":0,"prev":"0ffab7f0"}\n	holdshort/8a396553fdb96470\n339\nBLXqQfswQblT1VH0VtZBLklIiY1LYT3un0x/3MJBZUQ=\n\n— holdshort/8a396553fdb96470 1o3QAWlZSnwkqOtiT+KJVCzqsCOadpdGazxP91v3spSJaeE93qgmSAxfaz2WFi8Mt33k164oWVIzYYUw59gciWDQrAk=\n
1	339	{"seq":339,"time":"2026-12-31T03:42:31.188963Z","event":"outcome","receipt":"01a2ca31310856bc7edf10599902e8e4b99567fdd9e3","run":"next","request":"9c4ef73c10cfc6c749f19fdd5a1eb8a90f747b83a49792bc03d48b3961fcc900","content":"9dd5a454b55bf3aadb7ef72854096bc261448f2fc5656858d302f6789f797c08","session":"chat","agent":"billing","method":"POST","host":"shop.example.com","port":80,"path":"/refunds","rule":"refunds","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","outcome":"answered","status":200,"upstream_us":4859,"prev":"3b19121e"}\n	holdshort/8a396553fdb96470\n340\n9K5/FTVmhkYlkBSbXsxJWH3WvXHlIAk6uPhrJ/gDZjU=\n\n— holdshort/8a396553fdb96470 1o3QARIHjxo+X0eBPL5pWwTKNJfwuZghP3EtTGa2vgOE5h2jPUdYJO3pA+Grw6FNNO2XzBu0j+y5hud5SSzdF1TYnAE=\n
1	340	{"seq":340,"time":"2026-12-31T03:42:31.231706Z","event":"clearance","id":"f65ae185ac618f28db1922eecd309888fc6834611cee6940fc89e556e794e8bd","guardrail":"input","verdict":"start","run":"revoked","session":"chat","agent":"billing","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiIzZWRhNDkzNzU0Njg2YWI4YTM1MDNmNWIiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJyZXZva2VkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.LRLiWgO0BMyYRlwvQdLUywCSngAeuT15jgclTSnoA9Epa3Z6L78pnN9qJTedhFn2RyEC3k7vp2uJDoZdQN6PAQ","prev":"51d79bc7"}\n	holdshort/8a396553fdb96470\n341\nmMKUbcZtbimbyCkOpURKSs3WvTwHTRhpotIk9A1dQ84=\n\n— holdshort/8a396553fdb96470 1o3QAT94g02JlHoSt5/CKttFFVYm5D1sPp+z9oQnUaZ8IymOr8qTUPuvZjnQYe36LwMWQ+6Fn7rhl40dENnh+Ob8tAM=\n
1	341	{"seq":341,"time":"2026-12-31T03:42:31.244401Z","event":"drop","receipt":"01a2ca31314666a5202f5e17f3b0998a58abd8e4dcfe","run":"revoked","request":"6070e4d2f22847e668cdd250edd55e55fa8f9d855e1ea1956910500eff2ef9b9","content":"e5b7e2e35cc8cb1313526b7fac5aea36c9996a9c27dcd3bc068c1b87397ecf61","session":"chat","agent":"billing","user":"ada","method":"POST","host":"shop.example.com","port":80,"path":"/refunds","rule":"refunds","fields":{"amount":5},"policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","stage":"request","code":"approval_pending","prev":"52c88f32"}\n	holdshort/8a396553fdb96470\n342\n2WMzznAW1RxFj6ogAir2TdFO3wg4X2fuSWc/PLbCj+w=\n\n— holdshort/8a396553fdb96470 1o3QAYyY/jdexQfx3Zl/P7U1c7U0dhhBqhrObmo2sqlIuUDBQU7HzK8pheERJpgmsLwavs18No141dgxDRXG/aZZ4ww=\n
1	342	{"seq":342,"time":"2026-12-31T03:42:31.288907Z","event":"clearance","id":"33cc3dd6260c8f6f3db86867c50164e6808905510abbf80d2f36622e960e7511","guardrail":"treasury","verdict":"allow","request":"c4c91bf25385b6c8c433f7307e61ff2f483752fc9a1ed64e45e84a809ee4e0f3","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjoxNzk4NjkyMTUxLCJqdGkiOiJjZjZkN2I2MjA3OTllOGYzMWJiZWQ3Y2M2NDE5YTk1MCIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiJjNGM5MWJmMjUzODViNmM4YzQzM2Y3MzA3ZTYxZmYyZjQ4Mzc1MmZjOWExZWQ2NGU0NWU4NGE4MDllZTRlMGYzIiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiY29udHJvbGxlciJ9.Km6uPxzcvw0E-He3PfETIe1voVG3s4KHsJsiQjy6fBQPh4V_h9rILKpu9su3ZDtO5zSAUN8fC01rt3OIpfjwCg","who":"controller","why":"It matches the order.","operator":"controller","prev":"50135dee"}\n	holdshort/8a396553fdb96470\n343\nfCfo8TEi7xD1NePbY7qD9Y8pSraKPyggGCdtmt5hNps=\n\n— holdshort/8a396553fdb96470 1o3QAUd02UZvMFeQ/3OXOB38h71xpMfWWJ65K9N4+WAI2NM+Gw9GUarw4ZDNDtp9JvKxZs/ogAnle5Oa195+HEtkOAQ=\n
1	343	{"seq":343,"time":"2026-12-31T03:42:31.330158Z","event":"clearance","id":"b1185b54c1aa3cf21abb93f5ad01b7e61a31f6b211dd70a87f2096276e4bd766","guardrail":"treasury","verdict":"allow","request":"c4c91bf25385b6c8c433f7307e61ff2f483752fc9a1ed64e45e84a809ee4e0f3","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjoxNzk4NjkyMTUxLCJqdGkiOiJmYTExNzIwZGY5NjVhNjAyNWJmNGM4OGFhOWYyMjkxOCIsInZlcmRpY3QiOiJhbGxvdyIsInJlcXVlc3QiOiJjNGM5MWJmMjUzODViNmM4YzQzM2Y3MzA3ZTYxZmYyZjQ4Mzc1MmZjOWExZWQ2NGU0NWU4NGE4MDllZTRlMGYzIiwicmVhc29uIjoiSXQgbWF0Y2hlcyB0aGUgb3JkZXIuIiwic3ViIjoiZGVwdXR5In0.4BWo3Vjp50dgwFd2KaaHo0fLjD7TOXRPzPfBk9fCHBVFHFj7GcJbHj9WGpviFC9642lbMIe2JR_ARIRf6fdYAw","who":"deputy","why":"It matches the order.","operator":"deputy","prev":"a5292513"}\n	holdshort/8a396553fdb96470\n344\nOxNr9svRVfcaVVFO1b9Dz2LDBDtPWHo2JN+6xeUn97s=\n\n— holdshort/8a396553fdb96470 1o3QAbob97t90h5WpU4tt/bV50Oc7ljmIMpDIAsu8MTFhUv8EDtBuTvfiT3Cs1rpfUxK9mjEFcIQMll34SeB1ACjZg8=\n
1	344	{"seq":344,"time":"2026-12-31T03:42:31.342325Z","event":"clearance","id":"38e74aff0da216fd6aaa91c4e00efb7136957a8bce3c844aa1b2f0ffbf387d5c","guardrail":"input","verdict":"deny","run":"revoked","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiI1OWZkZjQwM2VhMjc1NDIwNjgxNzQ3N2YiLCJ2ZXJkaWN0IjoiZGVueSIsInJ1biI6InJldm9rZWQifQ.5t5d2DXCZRv8iEkgfKC0yr_j_XJPaYTOpgFRoncicGZGhSyoJzwsvKXP7ijAkW3QlpAvqx2yaZMC-AAJ7NKPDA","prev":"b81779c2"}\n	holdshort/8a396553fdb96470\n345\n2ZVt8wm6UlxHffAj+VDbfYk+GZyLqgwr7p8/CIRQz7U=\n\n— holdshort/8a396553fdb96470 1o3QATCyWAjZzpaKU+dFmLICi06iWQQy4Hbp9e+Ey/HzzBLstBfCJO5dMgby8qGOLNFWhcdH2esHlPLp08GX502ezwA=\n
1	345	{"seq":345,"time":"2026-12-31T03:42:31.349739Z","event":"revoke","revoked":"33cc3dd6260c8f6f3db86867c50164e6808905510abbf80d2f36622e960e7511","clearance":"38e74aff0da216fd6aaa91c4e00efb7136957a8bce3c844aa1b2f0ffbf387d5c","prev":"cb19c8d0"}\n	holdshort/8a396553fdb96470\n346\nwkEDDpNwmCcgM9ma73MgTNurEkhuO1zT/Ikx0XtbnVg=\n\n— holdshort/8a396553fdb96470 1o3QAXNtcUv65maq9Bz1Qm2XC6pZsTZWoz3UHxKneJcUkm46syJ2pTKteq1JndntHDAYwiQiF23OAEN8HxhiCcmWEA8=\n
1	346	{"seq":346,"time":"2026-12-31T03:42:31.354053Z","event":"revoke","revoked":"b1185b54c1aa3cf21abb93f5ad01b7e61a31f6b211dd70a87f2096276e4bd766","clearance":"38e74aff0da216fd6aaa91c4e00efb7136957a8bce3c844aa1b2f0ffbf387d5c","prev":"90582212"}\n	holdshort/8a396553fdb96470\n347\nFZmcnx9DLB7Rg8rGamb2dgfoQ335eCbI3PmhW+KrVV8=\n\n— holdshort/8a396553fdb96470 1o3QAR0KlBwnFXdvA9kPdmYTyW2/82PSIJhPLxOlaJtxB9z6taGXfqtg6thB1GUFaZGQn5QsYMsy0WMTvVAWDKfvkgY=\n
1	347	{"seq":347,"time":"2026-12-31T03:42:31.415336Z","event":"clearance","id":"52807b5fdd915adf38698fefddaee37d8694b040c8062762df39f187daa24280","guardrail":"input","verdict":"start","run":"refused","session":"chat","agent":"billing","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiIyODkyZmU2NzVmOGI5ZjE5YzllZThmYjAiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJyZWZ1c2VkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6ImNoYXQiLCJ1c2VyIjoiYWRhIn0.S1Po7VqWEXTY-5wpwDukn5GgVJHJzEjGwSlzXScaemrKlQR19h4X_o8vqDwiqxxHl4b0hhTwu-tgQtZF0DWBDg","prev":"d6efca59"}\n	holdshort/8a396553fdb96470\n348\naWWRcpxCTIH618iKIJ9hI0/qSWX3nEfp2EhgDKrWAac=\n\n— holdshort/8a396553fdb96470 1o3QAewaCONFYXcZ4lWEJ70kTOWSpN3qi+DoaqMabU9bWP9PWGHukTxusMtddQbOgDFzWM1JRL4Mmk+lG3NHmVp8ogY=\n
1	348	{"seq":348,"time":"2026-12-31T03:42:31.426128Z","event":"drop","receipt":"01a2ca3131fd9533546637a48deb490f5c40963de931","run":"refused","request":"82c51ee71acef0db3c51907e2233a72d37687ff26c608109674271936a43c200","content":"ef32d513af4e6c6a413aca87363d00cad4b7c67dc266737ec30d21f5ce58446a","session":"chat","agent":"billing","user":"ada","method":"POST","host":"shop.example.com","port":80,"path":"/refunds","rule":"refunds","fields":{"amount":6},"policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","stage":"request","code":"approval_pending","prev":"677e1e10"}\n	holdshort/8a396553fdb96470\n349\nDHO89opsS3+KuQqNwY5DwizOB1WBiMVGgX1zGUnnWfs=\n\n— holdshort/8a396553fdb96470 1o3QAf5qb+zEl3KHiqFPJJvvhPPiHa5QxVErHi1zsCq7SDbn2lfVpyluRd+qW0lecoqZEL3rh0zWIHXJ+AJXR1uFkww=\n
1	349	{"seq":349,"time":"2026-12-31T03:42:31.435881Z","event":"clearance","id":"c66e1039f9b2d693cf311da6c5498c56075b03d3f73b9bb5d48f08a5ca3bfaa5","guardrail":"input","verdict":"end","run":"refused","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiI3MGI3Y2RjMjQ1NjNiZGNmMmM1YmYyMTAiLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoicmVmdXNlZCJ9.Y7vtlbfhyCx2cDsmrVwN6UE3ds7gxlfAefXJIKQ5FwV4hNuPTqG_qDdZleQ1sZ9eMn48caiZA0bP1MHy_7ayAA","prev":"885145a0"}\n	holdshort/8a396553fdb96470\n350\ndp27nFilf8V7mOXCq4U4+FC7mhWjxYIBp92Yz58sdkM=\n\n— holdshort/8a396553fdb96470 1o3QAcLX9b1yHq8PPHVY/BZ+fokdYypFOy0K8y/baWnr5PkGUmohSFwIkOG/64mR16k0wgCWjcO67guJsznu7rV8Xgo=\n
1	350	{"seq":350,"time":"2026-12-31T03:42:31.464290Z","event":"clearance","id":"4c009007961f7499f883785b2ec597fd874d967b041d673a9476098b57b12c56","guardrail":"treasury","verdict":"deny","run":"refused","request":"82c51ee71acef0db3c51907e2233a72d37687ff26c608109674271936a43c200","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjoxNzk4NjkyMTUxLCJqdGkiOiJlOWUyNTA1M2EyNTllMmQ0OTkyMDI5Mzk2M2Q2YjQ1OSIsInZlcmRpY3QiOiJkZW55IiwicnVuIjoicmVmdXNlZCIsInJlcXVlc3QiOiI4MmM1MWVlNzFhY2VmMGRiM2M1MTkwN2UyMjMzYTcyZDM3Njg3ZmYyNmM2MDgxMDk2NzQyNzE5MzZhNDNjMjAwIiwicmVhc29uIjoiTm8gc3VjaCBvcmRlci4iLCJzdWIiOiJkZXB1dHkifQ.2uV90-Ndy1xZQQOpY0pNuqfmFZXPun4dMDUAdNmYyVRu9HhJ_u2hLzLwhlh96orlb_QU7aH_sDFOU4mZcPOEBQ","who":"deputy","why":"No such order.","operator":"deputy","prev":"b248ae5c"}\n{"seq":351,"time":"2026-12-31T03:42:31.464412Z","event":"clearance","id":"8ff387bd4afd682a23277fc169b96599dcfcfaed20a476d43269d5817656f375","guardrail":"treasury","verdict":"deny","request":"149eefafc9b669f1435438e04a4a625785a88c5286d23bfe94f39792f64d9d1c","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6ImhvbGRzaG9ydC1hcHByb3ZhbCtqd3QifQ.eyJpc3MiOiJ0cmVhc3VyeSIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjoxNzk4NjkyMTUxLCJqdGkiOiI1OTYwZmM2ZmU3Y2VlYTRkMzA1MjAyMzE1NzFjNTNmNyIsInZlcmRpY3QiOiJkZW55IiwicmVxdWVzdCI6IjE0OWVlZmFmYzliNjY5ZjE0MzU0MzhlMDRhNGE2MjU3ODVhODhjNTI4NmQyM2JmZTk0ZjM5NzkyZjY0ZDlkMWMiLCJyZWFzb24iOiJObyBzdWNoIG9yZGVyLiIsInN1YiI6ImRlcHV0eSJ9.XG_7dLVsHYypEviEvBdMzwKnIR9G8jCFGILUwwtyeMhu_TwsCwa2fvqZCrLEeQBEfOKSwhhbFrO2uW-3IBZUDA","who":"deputy","why":"No such order.","operator":"deputy","prev":"f44b778f"}\n	holdshort/8a396553fdb96470\n352\nZciFK4JaHEEh278cCHseBijgTq0dYqyT8fT7EZxiUeo=\n\n— holdshort/8a396553fdb96470 1o3QAfgUrZUNMjLBv7rCKMmdaqbe7+4UjZKK93cXxqI8bhj4mzCsVE8kohlgsYAvHGLx168cD3Iyqh0gZ5XD0kw1pAg=\n
1	362	{"seq":362,"time":"2026-12-31T03:42:31.566219Z","event":"allow","receipt":"01a2ca3132856d86f68982448e43a351d09d77711b92","run":"ada-first","request":"5c4470d7f37df100ec2c07270d4d859da31b63fae899f84a825eb8de5c06c0f6","agent":"billing","user":"ada","method":"POST","host":"shop.example.com","port":80,"path":"/credits/1","rule":"writes","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"credited":90},"prev":"a23eaaf0"}\n	holdshort/8a396553fdb96470\n363\nkorIy24xXykpYcf71zFZz5KT0kWpc3s2OiZ0BuQ0g98=\n\n— holdshort/8a396553fdb96470 1o3QATL665oP9sk2gaxg4EbrAouT/1zvtgSxICub3m+TpcI9MnZvUBJQp0wR2jO4Z7zYHUd/Fo33FXeCvHjSwKkZUQQ=\n
1	352	{"seq":352,"time":"2026-12-31T03:42:31.478152Z","event":"clearance","id":"a470249a0d93e70df5cfdcba20bb2ac724047ea0f5df12f496f067a985f64c26","guardrail":"input","verdict":"start","run":"reader","session":"research","agent":"billing","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiJlOTJmNmEwYmMzNTU0YjQ1ZjI3ZmRjYjMiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJyZWFkZXIiLCJhZ2VudCI6ImJpbGxpbmciLCJzZXNzaW9uIjoicmVzZWFyY2gifQ.4sfUw3z6EP7TfJ7eRlWKWimZWv5LcixTLh1ZOXUGE6OE_xiiFINjjrEB1591bvTFkCxpJIHcj8qDBMp06i8WBw","prev":"ff7f315f"}\n	holdshort/8a396553fdb96470\n353\nriL61diwrnLA3EZ/LXi/c9WhxmjfNhwNHz7Y7JS90Sc=\n\n— holdshort/8a396553fdb96470 1o3QAYcFQXuabtiD8w1QiGcfJR5c4jsuwuW9H1dUO4P3DD+N85OLSarpV8AcXy7AfAJMC3YpGzVkFk4g68I5aA2nbgc=\n
1	353	{"seq":353,"time":"2026-12-31T03:42:31.487069Z","event":"clearance","id":"b0ed0ddd7d2d16fb66fe05b9355c7147d7ffee97ff4c88f6842d2afb3664695d","guardrail":"input","verdict":"start","run":"writer","session":"research","agent":"billing","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiI3OTk5YjhiYTM4YzIyNmZmOTU1M2QwOGIiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJ3cml0ZXIiLCJhZ2VudCI6ImJpbGxpbmciLCJzZXNzaW9uIjoicmVzZWFyY2gifQ.xun3sY76xFDzs1fIrwDW0GhuhfOKXNEy44Jste3UZW9l6zC_iWAuvaTOfM3yfR9w00lwR0JSA0hu9anjiH-wCg","prev":"b9f6b4c6"}\n	holdshort/8a396553fdb96470\n354\n59Lcpqp+0dHDAx2ERvGreH7HQRbSprMa9fVbv7UDxwY=\n\n— holdshort/8a396553fdb96470 1o3QAe1MigwYGtBndbke5RFbPh467skz32JvUhX73kVcYcDqPeUgeEeZmzmWvNowjryFE3fRLAxJx3GWzUCcMZEHjQw=\n
1	354	{"seq":354,"time":"2026-12-31T03:42:31.498263Z","event":"allow","receipt":"01a2ca31324429c40b06b67cdb36acf8ec2e35d98c0d","run":"reader","request":"d7de53f1b98672c3deb9c99e73e8ba68c4c4054a61c9d923d1fd7431eda7350e","content":"5db5c41471b1bcae40f9ac45323f8b284ba464ae448728510dd9ac0a941623f9","session":"research","agent":"billing","method":"POST","host":"shop.example.com","port":80,"path":"/v1/chat/completions","rule":"writes","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","label":["user"],"prev":"feb583f6"}\n	holdshort/8a396553fdb96470\n355\n+l0X6ePJqBaXUlRh9PkP2MfWiaRDOzPP/FM2Xl3gVDM=\n\n— holdshort/8a396553fdb96470 1o3QAajQipNYML4zjtq+j9CbHq90ezUscfl6Pgdn+WXQrjL+BPUTkqN7iFBJrVmmD5Cl7khgYfpdsegKYVV3Ip94CAk=\n
1	355	{"seq":355,"time":"2026-12-31T03:42:31.503205Z","event":"outcome","receipt":"01a2ca31324429c40b06b67cdb36acf8ec2e35d98c0d","run":"reader","request":"d7de53f1b98672c3deb9c99e73e8ba68c4c4054a61c9d923d1fd7431eda7350e","content":"5db5c41471b1bcae40f9ac45323f8b284ba464ae448728510dd9ac0a941623f9","session":"research","agent":"billing","method":"POST","host":"shop.example.com","port":80,"path":"/v1/chat/completions","rule":"writes","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","label":["user"],"outcome":"answered","status":200,"upstream_us":5210,"prev":"c5e651f3"}\n{"seq":356,"time":"2026-12-31T03:42:31.507897Z","event":"allow","receipt":"01a2ca31324fb9d225a887fe8644fd44b5d2872960c5","run":"reader","request":"d2ca407737297f3d010c9a18d7831efecc2b2c0182493b7b27a6ae3d0603a1da","content":"e09f04020a6ec81cc0ba46a8326405dd7c925acae5020f2ca4ffb32765fed684","session":"research","agent":"billing","method":"GET","host":"shop.example.com","port":80,"path":"/contacts","rule":"contacts","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","label":["trusted"],"prev":"11560f4e"}\n	holdshort/8a396553fdb96470\n357\nvzLi4P9POOJ2Dzdt0Hpwi5h+FsBUnrPH/2rgRs6IeNk=\n\n— holdshort/8a396553fdb96470 1o3QAXR2DrlmtCOQql3ua8kYhC9KGoXn/j+qRN+SC0mjRyPXUJ93kI3k/O9yYN9chlD5jvyHKalBTatJSf8He7+MHgU=\n
1	357	{"seq":357,"time":"2026-12-31T03:42:31.515419Z","event":"outcome","receipt":"01a2ca31324fb9d225a887fe8644fd44b5d2872960c5","run":"reader","request":"d2ca407737297f3d010c9a18d7831efecc2b2c0182493b7b27a6ae3d0603a1da","content":"e09f04020a6ec81cc0ba46a8326405dd7c925acae5020f2ca4ffb32765fed684","session":"research","agent":"billing","method":"GET","host":"shop.example.com","port":80,"path":"/contacts","rule":"contacts","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","label":["trusted"],"outcome":"answered","status":200,"upstream_us":7778,"prev":"327cdce0"}\n{"seq":358,"time":"2026-12-31T03:42:31.523180Z","event":"allow","receipt":"01a2ca31325c3d398a05951650693f70396c72344f72","run":"reader","request":"bfa321a5227761ecc7367ecb50490e7f193665ca5331d34e0f23ab62ca30546b","content":"6d0032523a77dceff1eb64b755c2ed5d0bb3ef70d21d768f661575e98acf19f5","session":"research","agent":"billing","method":"GET","host":"shop.example.com","port":80,"path":"/news","rule":"news","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","label":["untrusted"],"prev":"fa1462d1"}\n	holdshort/8a396553fdb96470\n359\n1kIUTXUvBHRyL3FFRYgRGFtcMLQdSxFfL2yP6FNWsk4=\n\n— holdshort/8a396553fdb96470 1o3QAUmjWpN3YZkV63QiQKQGmiIxqhlvBFbt27/kic9x7dngcMfDpeCSrJJQ1nJgxaXtYdcRjWN61/mGiTQO0WYTvQw=\n
1	359	{"seq":359,"time":"2026-12-31T03:42:31.532086Z","event":"outcome","receipt":"01a2ca31325c3d398a05951650693f70396c72344f72","run":"reader","request":"bfa321a5227761ecc7367ecb50490e7f193665ca5331d34e0f23ab62ca30546b","content":"6d0032523a77dceff1eb64b755c2ed5d0bb3ef70d21d768f661575e98acf19f5","session":"research","agent":"billing","method":"GET","host":"shop.example.com","port":80,"path":"/news","rule":"news","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","label":["untrusted"],"outcome":"answered","status":200,"upstream_us":9416,"prev":"9c472af9"}\n{"seq":360,"time":"2026-12-31T03:42:31.537478Z","event":"clearance","id":"2eb7dca7fe43b6bf6d8e1a724ae7b882a9f6c22fcb388e2fee58b2cadebbde32","guardrail":"input","verdict":"start","run":"ada-first","agent":"billing","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiJlZjM0ZmEzOTZkNGRiOTBkZGNlZjg0MTciLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJhZGEtZmlyc3QiLCJhZ2VudCI6ImJpbGxpbmciLCJ1c2VyIjoiYWRhIn0._5AJVQMDEtusVZG-DThfjSDpZi926Q4viV5isrzE1qqbkfb0Va6M4o0HxE7wJCBaKMYQDYyqDJMxCdYmfnnVBg","prev":"11a6b8d5"}\n	holdshort/8a396553fdb96470\n361\nG8NcHrlcC9o5Y0mzqKWyinnjvq3rxbubreERyUjLp8c=\n\n— holdshort/8a396553fdb96470 1o3QAarYxGSBIl9Ton72xtyncie2uCN8Ki+XrxIshQM5YoIEXC7D/TLFOJYuAWNA59CeE2PI7+z8Dl3jB1yFp1fMgA8=\n
1	361	{"seq":361,"time":"2026-12-31T03:42:31.549290Z","event":"clearance","id":"b56b526235c4ffa3abc7fabe548e00a20ad17da19f2bc7bbce32770279306f18","guardrail":"input","verdict":"start","run":"ada-later","agent":"billing","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiIxMzhiNjdhY2IyOWJlYzhiZTc2YmY3YmEiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJhZGEtbGF0ZXIiLCJhZ2VudCI6ImJpbGxpbmciLCJ1c2VyIjoiYWRhIn0.IiskKLxFC4Q3NvurcIrZSZu0sP5OiHbXrtkvBMjrQ6ZyJKEO80xOEIXBJK6U6SXFOeL-yBjuDZsSWhDGG-IBBg","prev":"0a5da40c"}\n	holdshort/8a396553fdb96470\n362\nFbD07XJpwU7ycltuGt9FLH3htb7PdMdZY0GFDcnIgo0=\n\n— holdshort/8a396553fdb96470 1o3QAV8SDtzlQ6gFa/NSu+r0Tk0Z3iSzrsHA7/Uxrryz4t/FyJeCskvzFVZsKu+mQdWzidKvCCyQjWjlwpZvYHVe6AI=\n
1	363	{"seq":363,"time":"2026-12-31T03:42:31.570183Z","event":"outcome","receipt":"01a2ca3132856d86f68982448e43a351d09d77711b92","run":"ada-first","request":"5c4470d7f37df100ec2c07270d4d859da31b63fae899f84a825eb8de5c06c0f6","agent":"billing","method":"POST","host":"shop.example.com","port":80,"path":"/credits/1","rule":"writes","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"credited":90},"outcome":"answered","status":200,"upstream_us":4320,"prev":"9708f5f4"}\n{"seq":364,"time":"2026-12-31T03:42:31.575845Z","event":"clearance","id":"1e1e362052a0b2913ae431022da6b095eb18a0aa92a1c43d7e8625c6e8721193","guardrail":"input","verdict":"start","run":"bo-first","agent":"billing","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiI3YTc3NGEyYjYzMjJlYzE4Mjc2N2YyODUiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJiby1maXJzdCIsImFnZW50IjoiYmlsbGluZyIsInVzZXIiOiJibyJ9.uoCNoc3EKMVnFjSF-bmIHcPXT_8srt32-2GGVeqwxu8GWz2HeYB4OUmSSERJO8bhMaUHLa_7v3AoCH1vcfoCBA","prev":"aa9d315f"}\n	holdshort/8a396553fdb96470\n365\n7chSXogPiYeEKkA/8lA5xDoEWxSvbhZL1uAlNCObKRw=\n\n— holdshort/8a396553fdb96470 1o3QAYwQ/I0KM5RlaYNJHjUDgGnNf7HZ7yFiFGlKLjwyntHKl3RMgD1XtNqnDFO4XXpmJfpN8BP7qgzDi7mYxizDMAM=\n
1	365	{"seq":365,"time":"2026-12-31T03:42:31.587561Z","event":"clearance","id":"d7cf0fc3692cd4fe77b5385833ff488af398badf9c56eb0443829062043e02d4","guardrail":"input","verdict":"start","run":"bo-later","agent":"billing","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiI5ZWM0MmNmMmQ5Y2I0NWQwNmUwOTJlOTEiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJiby1sYXRlciIsImFnZW50IjoiYmlsbGluZyIsInVzZXIiOiJibyJ9.-d4tTp7LZi2OieEptW9Rh3JTN_3eohOKd20szoLMTew_s03By9g0hFn1PKRTz0Q6SVXpBNegyaWvRYcbxFaaAw","prev":"664f8781"}\n	holdshort/8a396553fdb96470\n366\nDsdjcI52gJPf7a299/QYskwnY/++RquWWCI1d/ND8+E=\n\n— holdshort/8a396553fdb96470 1o3QAQpqsrJ4A8YE2IlxA/Wk+KN95b7WImBv85IzPOm8JKVkkDvD1EfS9xP7CH1U4ZkOvMgb+vx42egN7pDwmNUfiAo=\n
1	366	{"seq":366,"time":"2026-12-31T03:42:31.601788Z","event":"allow","receipt":"01a2ca3132aafae4833650b8f8a8d30d07526d9e28d1","run":"bo-first","request":"c7c30a0f6faba50c4804b96ca3b9d9d998980b5f355a24004fb037208cc925d9","agent":"billing","user":"bo","method":"POST","host":"shop.example.com","port":80,"path":"/credits/1","rule":"writes","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"credited":90},"prev":"7bca1471"}\n	holdshort/8a396553fdb96470\n367\n2FjifjetQ/coyuNgSvG2AWlrBpobGHg1tA7Iu6O9VQ0=\n\n— holdshort/8a396553fdb96470 1o3QAWj46wmIMz3z3YrVEFwFm1n1bUiDMR7Ts6SzYPMTTx5YaLIO11WTYvMGHC8Gnn6LOsRbeZ1eRnOdWa/k43KvBQA=\n
1	367	{"seq":367,"time":"2026-12-31T03:42:31.605280Z","event":"outcome","receipt":"01a2ca3132aafae4833650b8f8a8d30d07526d9e28d1","run":"bo-first","request":"c7c30a0f6faba50c4804b96ca3b9d9d998980b5f355a24004fb037208cc925d9","agent":"billing","method":"POST","host":"shop.example.com","port":80,"path":"/credits/1","rule":"writes","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"credited":90},"outcome":"answered","status":200,"upstream_us":3762,"prev":"e9ed5450"}\n	holdshort/8a396553fdb96470\n368\n+UiCc5QEKsppwwE+owMOxGsihumWnSFz9u7FaZ35OS8=\n\n— holdshort/8a396553fdb96470 1o3QATeGoBVAxj2wMcPV0ifOY4fkIYwBCxFxwQwr6FLZmalLIHEDREGYHiBcwP2mU+Rp36I1ihD196fU59tyQPVV/gs=\n
1	368	{"seq":368,"time":"2026-12-31T03:42:31.624947Z","event":"budget_reset","budget":"credited","user":"ada","used":90,"why":"Checked.","prev":"df2c6cc7"}\n	holdshort/8a396553fdb96470\n369\nE+FO9mGVbA8gV2W2BGe5iqkc6pEexFmJAsXjkRFOYo0=\n\n— holdshort/8a396553fdb96470 1o3QAZ08wcD1moOeIBm/PFaboa249bKr8//5RiZCpaZFKkfaMQJtoM7RbWnBySXMbLyJnSWWhaO3oAwR8tQ93R6A8AQ=\n
1	369	{"seq":369,"time":"2026-12-31T03:42:31.642499Z","event":"allow","receipt":"01a2ca3132d32f424b3692a14964f02180693462d296","run":"ada-first","request":"0cacd5179e1b8b00fb0efe76c27c14eb4406330c103ffd1fc1503f8ae1743e4d","agent":"billing","user":"ada","method":"POST","host":"shop.example.com","port":80,"path":"/credits/1","rule":"writes","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"credited":70},"prev":"5d6255b4"}\n	holdshort/8a396553fdb96470\n370\nE8GZONag45XEDEcRB9mZ5rI+H0t26esKr8aU6Zx/r68=\n\n— holdshort/8a396553fdb96470 1o3QAQ51t6RrVeKHdmVVt6C9CjRmhzede07D43PLj6Q5/jTHYqapHDHP4Q8veNbVVwZVdRKSXlc8wuNXSIq8AAHczQY=\n
1	370	{"seq":370,"time":"2026-12-31T03:42:31.646148Z","event":"outcome","receipt":"01a2ca3132d32f424b3692a14964f02180693462d296","run":"ada-first","request":"0cacd5179e1b8b00fb0efe76c27c14eb4406330c103ffd1fc1503f8ae1743e4d","agent":"billing","method":"POST","host":"shop.example.com","port":80,"path":"/credits/1","rule":"writes","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"credited":70},"outcome":"answered","status":200,"upstream_us":3951,"prev":"dd9664a1"}\n{"seq":371,"time":"2026-12-31T03:42:31.652512Z","event":"allow","receipt":"01a2ca3132df411d73cda0d5e3ed57abfa9343a10c6a","run":"ada-first","request":"0e71960077112fa8bffcee0e58c46ca17d5978cf2b567d4a704e87a0f2c558a3","agent":"billing","user":"ada","method":"POST","host":"shop.example.com","port":80,"path":"/credits/2","rule":"writes","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"credited":20},"prev":"6a09d739"}\n	holdshort/8a396553fdb96470\n372\nBA3lCJuvJDpTW7+nbIqg4NptgDS6Bf8leffjXRruZ14=\n\n— holdshort/8a396553fdb96470 1o3QAUaD31sitM1l5yzEI6KKZxde1K7TzsM3pDQUSSD3Aej0pe9e8ny2DVmOrWyeQgVUO6gQM5bkR4m+LVjXnibd1QI=\n
1	372	{"seq":372,"time":"2026-12-31T03:42:31.656028Z","event":"outcome","receipt":"01a2ca3132df411d73cda0d5e3ed57abfa9343a10c6a","run":"ada-first","request":"0e71960077112fa8bffcee0e58c46ca17d5978cf2b567d4a704e87a0f2c558a3","agent":"billing","method":"POST","host":"shop.example.com","port":80,"path":"/credits/2","rule":"writes","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","charges":{"credited":20},"outcome":"answered","status":404,"upstream_us":3872,"refunded":{"credited":20},"prev":"08eea2c7"}\n	holdshort/8a396553fdb96470\n373\nDfeTehmoeccyFBvH9PoRjk0emjYLqTPZFto6vCzVuo4=\n\n— holdshort/8a396553fdb96470 1o3QAa75Bw1wmJUClsPB1fNowApwEUSRIyGOj6Hx1OqLXNBQ+0inj6FpAOdETbeGKmDQphhBSKmT+Dv+fXAEdVisCQc=\n
1	373	{"seq":373,"time":"2026-12-31T03:42:31.667927Z","event":"halt","agent":"faq","why":"A drill.","prev":"2e05f91e"}\n	holdshort/8a396553fdb96470\n374\nIlDHtbBtdnTfaqXg7Vn4pej0RFbu4hiX/1R9kH7Oysc=\n\n— holdshort/8a396553fdb96470 1o3QAUU2+941nXvkIPZsyDDH6A5C59dVy8STTThp0XM5jUQ93KDhDZ1Fa2E4helrsJNMLas1Qvz91Kv0ip6pUBTlyQo=\n
\.


--
-- Data for Name: tree_nodes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.tree_nodes (log, level, "position", hash) FROM stdin;
1	8	0	\\x0948c1de8869201b10557c52ac6f37b585e3f4ff761ebc46e3f6fe47af9517a6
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


