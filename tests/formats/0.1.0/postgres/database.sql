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
-- Name: _sqlx_migrations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);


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
-- Name: record_groups; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.record_groups (
    log bigint NOT NULL,
    first_seq bigint NOT NULL,
    records text NOT NULL,
    checkpoint text NOT NULL
);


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
-- Data for Name: _sqlx_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1		2026-12-26 05:09:18.823376+00	t	\\x4a071070df9952ff346127f0e7d8f2a980dbc23515c8e8b1a6cd1e9810938fff349e5b2281b6d66eda4f00f73c72fb8b	16080421
\.


--
-- Data for Name: answers; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.answers (log, "position", size, receipt, expires, status, headers, trailers, body) FROM stdin;
1	0	121	01a2b0c0dfd1ce274f242823940df1012360f19fcbfd	2113621759962	200	\\x636f6e74656e742d747970650a6170706c69636174696f6e2f6a736f6e0a636f6e74656e742d6c656e6774680a31320a7669610a312e3120686f6c6473686f7274	\N	\\x7b226f6b223a20747275657d
\.


--
-- Data for Name: attempts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.attempts (subject, host, receipt, attempt, expires, in_flight) FROM stdin;
key:lost	pay.example.com	01a2b0c0dfc7421830df9116ac92cd0b5bfcf68d3c10	{"fingerprint":"92e0f5c16bd412478e3ed380cc3a8600fb18236e1e24be3e6e217dafa747e115","receipt":"01a2b0c0dfc7421830df9116ac92cd0b5bfcf68d3c10","expires":2113621759948,"status":null}	2113621759948	\N
key:answered	pay.example.com	01a2b0c0dfd1ce274f242823940df1012360f19fcbfd	{"fingerprint":"7cd5fe517270872ca5901dae100101a3d94a4e9533a8a6905038ddae96424e5e","receipt":"01a2b0c0dfd1ce274f242823940df1012360f19fcbfd","expires":2113621759957,"status":200}	2113621759957	\N
\.


--
-- Data for Name: charges; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.charges (subject, expires, log, amount) FROM stdin;
account:03b589cc6e79358320cb567ef5ab17180332107ba42e70bfcb89bbf94ff9d0e1	9223372036854775807	1	90
account:835cfdb64db3a4c252e8d61f5169c8f0917f70cac905ad8b8ee4b124f8b937ea	9223372036854775807	1	0
account:6c24fa9b3f7ad47aab2fcfbbc526dd5094f76db35e928085ecaf2b74760ba2bf	9223372036854775807	1	0
account:02625272d84f9ad00ae44730294cecd3dd52efe83cc66f1ab7601edab5260bb3	9223372036854775807	1	0
\.


--
-- Data for Name: clearances; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.clearances (subject, id, clearance, forget_after, spend, log, token) FROM stdin;
run:cleared	\\xd236a98b3561087f58254589ebcac416936aec3357e27d347ee0f4753030f0e3	{"id":"d236a98b3561087f58254589ebcac416936aec3357e27d347ee0f4753030f0e3","guardrail":"input","signer":"20c804e7bcd3529382b304b73979817d773e85b10c1903cfd8fe719fcf774589","verdict":"start","scope":{"run":"cleared"},"expires":4951861788000,"profile":{"agent":"billing","session":"talk"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiJiMjAzOTQ3N2M3MmY0ZjBkZWFjNDE5MzIiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJjbGVhcmVkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6InRhbGsifQ.qPkvWqB7LJ-IK0xWInUVyRIbT1RQAFsPUiTCTRTY4cmelVfObwIQa48JxzPET8SN8OKWz1VCTLszLH29L-NMAA
run:cleared	\\xd2d153b3962c1c29da741de089f40e2116935d494ab07d4df5112ccccbf69ce7	{"id":"d2d153b3962c1c29da741de089f40e2116935d494ab07d4df5112ccccbf69ce7","guardrail":"input","signer":"20c804e7bcd3529382b304b73979817d773e85b10c1903cfd8fe719fcf774589","verdict":"allow","scope":{"run":"cleared"},"expires":4951861788000}	4951861788000	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiI1ZTZhOGVhMzE5OWE4MzQ4YmEyODQ0ZGMiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJjbGVhcmVkIn0.s9v1A_MjDvKvNuTJm8YAveUJmBnL3pQ_kChhFchvOT16ukDXIcpaAQUdUxX5hdTKAAIgkHvzpfycFhkCH3DuBw
run:denied	\\xa3062fea7f9b9b77994ea89e6a0a8f8779cf35913d421912ae3b75d2e226d652	{"id":"a3062fea7f9b9b77994ea89e6a0a8f8779cf35913d421912ae3b75d2e226d652","guardrail":"input","signer":"20c804e7bcd3529382b304b73979817d773e85b10c1903cfd8fe719fcf774589","verdict":"start","scope":{"run":"denied"},"expires":4951861788000,"profile":{"agent":"billing","session":"talk"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiIwOGUyNjkxOThjMzMxMTg2Zjc3ZTdjMGEiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJkZW5pZWQiLCJhZ2VudCI6ImJpbGxpbmciLCJzZXNzaW9uIjoidGFsayJ9.KhsiqdHaKyv7Sa7a46ELnAo8D-REc2m29fMwVJx8l760ZKOBBaSo04a60YfuA17zpeOcSfBYzLAdwTi9p0BwDA
run:denied	\\xafff20414aa9d91d943d31a86b21d827cba1b066e41b479c8e524bc6677a51fd	{"id":"afff20414aa9d91d943d31a86b21d827cba1b066e41b479c8e524bc6677a51fd","guardrail":"input","signer":"20c804e7bcd3529382b304b73979817d773e85b10c1903cfd8fe719fcf774589","verdict":"allow","scope":{"run":"denied"},"expires":4951861788000}	4951861788000	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiJiZWI2YmJmMzdmOGQ4N2ZhZmE4YjNkOTAiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJkZW5pZWQifQ.CB4K9bC2gr-Cr00_2GIH0462QBi7dK5lN1kSNWkxf_QzORZJKp3EQKJoswn94f8okFbzJAHfjtjlumjpmxO-DQ
run:ended	\\x5441d0e720472207ea9334f451524cb4cf7058f899be3e01fc971be2599ce1bb	{"id":"5441d0e720472207ea9334f451524cb4cf7058f899be3e01fc971be2599ce1bb","guardrail":"input","signer":"20c804e7bcd3529382b304b73979817d773e85b10c1903cfd8fe719fcf774589","verdict":"start","scope":{"run":"ended"},"expires":4951861788000,"profile":{"agent":"billing","session":"talk"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiIwZWE1ZWI4N2Y0Njg3ODQ4MTQ5YjQxNDgiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJlbmRlZCIsImFnZW50IjoiYmlsbGluZyIsInNlc3Npb24iOiJ0YWxrIn0.aEB7w_bbMzQ7TN0k0HOyAQDG7V3UkXC19YjvQwR-c3PTy7K0Ie4x6yU4wVR2-hJwDR-BzaTo6RK8yj31i521BQ
run:ended	\\x54cf959468327f436c493a6ac78c73d959fc6d1f8ebed2c13764fb8e5332ca3a	{"id":"54cf959468327f436c493a6ac78c73d959fc6d1f8ebed2c13764fb8e5332ca3a","guardrail":"input","signer":"20c804e7bcd3529382b304b73979817d773e85b10c1903cfd8fe719fcf774589","verdict":"allow","scope":{"run":"ended"},"expires":4951861788000}	4951861788000	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiJjZDBmYjlhODNhODc5YmE1Mzg5NDU0NjMiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJlbmRlZCJ9.WONjYPziL9OJl86FNLBqigQa4bmMXL73EsOPZwuSuZVAv2tV4iSV2XDxZOq_uq13hkmGsODigwKShfCC0mZOBw
run:spender	\\xc9a188527d52e62724f5eba7b1edebbe4fab65a14131e58a5acfaa668ede461d	{"id":"c9a188527d52e62724f5eba7b1edebbe4fab65a14131e58a5acfaa668ede461d","guardrail":"input","signer":"20c804e7bcd3529382b304b73979817d773e85b10c1903cfd8fe719fcf774589","verdict":"start","scope":{"run":"spender"},"expires":4951861788000,"profile":{"agent":"billing","session":"talk"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiI1OTBmMzJlZTk2ZTE1ZDI2N2VjNDJlMmYiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJzcGVuZGVyIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6InRhbGsifQ.-8bt5qt_unPB8XbR0fz02N0aScSvwM47SFf4jB-xpGWm5brsumTDCxs8obrsprR1D30oCChanqLZX-7N9wCGDA
run:spender	\\xd963cdf281ca9c940238479ccc6dfb8083de6be952ea437f4f98173bd07aef7c	{"id":"d963cdf281ca9c940238479ccc6dfb8083de6be952ea437f4f98173bd07aef7c","guardrail":"input","signer":"20c804e7bcd3529382b304b73979817d773e85b10c1903cfd8fe719fcf774589","verdict":"allow","scope":{"run":"spender"},"expires":4951861788000}	4951861788000	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiIxNTVlYzg0MjFlN2I4OGZkZTEyNzY3ZGEiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJzcGVuZGVyIn0.VHvQKuJccVqS-p8l5ktGtB0jIsjPiVa0qRSUTlS2MC3G7M0of5Sy4h8dF_D6FaUHdDXnPDIwa8kbOIil_USYCA
run:halted	\\x6222470eb0269607b1a88c161eff5b895ca6a33e7961fef1a6ba2295e7b1d6c7	{"id":"6222470eb0269607b1a88c161eff5b895ca6a33e7961fef1a6ba2295e7b1d6c7","guardrail":"input","signer":"20c804e7bcd3529382b304b73979817d773e85b10c1903cfd8fe719fcf774589","verdict":"start","scope":{"run":"halted"},"expires":4951861788000,"profile":{"agent":"faq","session":"talk"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiJmODdkNGRlY2NkMTRhNjFkMDE1YmMwMGMiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJoYWx0ZWQiLCJhZ2VudCI6ImZhcSIsInNlc3Npb24iOiJ0YWxrIn0.z623pxA9Td1fp0qMYfvSz3kIWjxwY9-ouYbRVeZ8gvE8Hps35ds6oJdXy_cE3NvBSL2CKTCo-oDvV63yGffNDQ
run:halted	\\x7b6d190a8040bde35c8e6ca92bb73f66c14ad375d17dc164634303639c6d4a2e	{"id":"7b6d190a8040bde35c8e6ca92bb73f66c14ad375d17dc164634303639c6d4a2e","guardrail":"input","signer":"20c804e7bcd3529382b304b73979817d773e85b10c1903cfd8fe719fcf774589","verdict":"allow","scope":{"run":"halted"},"expires":4951861788000}	4951861788000	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiI1ZGQxMjA0ZThiMTRkNmY0OWIyZmQ2MTciLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJoYWx0ZWQifQ.ivQFkVgh9oixvhFB2GiugVvIVwEPtWl88DTYwNsB5z7FYbO9slD1gjwsQuiZDOvClqtLsXbJatO9eusQApcVCw
run:keyed	\\x3d358da3d535e4615b2055ea6797e1e2997fe1551367018c131b5ac280a497fa	{"id":"3d358da3d535e4615b2055ea6797e1e2997fe1551367018c131b5ac280a497fa","guardrail":"input","signer":"20c804e7bcd3529382b304b73979817d773e85b10c1903cfd8fe719fcf774589","verdict":"start","scope":{"run":"keyed"},"expires":4951861788000,"profile":{"agent":"billing","session":"talk"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiJkZDc3YmJiMWUxN2M2YTgyZmZlOTI0MjYiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJrZXllZCIsImFnZW50IjoiYmlsbGluZyIsInNlc3Npb24iOiJ0YWxrIn0.yprQcSB8rgGdxKFK9xygdiQfSyNbrw4twzxT_SHVIv1F621pP4sEZ74We_7vRuUra8yaveKD1kM-6rdXTxn_Bw
run:keyed	\\xeeb197caff08e7e45d1dedcf34aac5699c13def220f8f912cf0c58eb7599f3f8	{"id":"eeb197caff08e7e45d1dedcf34aac5699c13def220f8f912cf0c58eb7599f3f8","guardrail":"input","signer":"20c804e7bcd3529382b304b73979817d773e85b10c1903cfd8fe719fcf774589","verdict":"allow","scope":{"run":"keyed"},"expires":4951861788000}	4951861788000	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiI1ZmQyNjcwZWM4YTczMjM3OGMyMTI5MjIiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJrZXllZCJ9.8KUdH3B1b-RvcCKFGwCnxRnrW6lkscZtjkBBfVwl23DEJkLBf-DzCfsFy23ssX-YAkClIT9eeVtlxah1c4SlCw
run:denied	\\xc9f68d3e5f7fa5330d29718073a6c53fde13fb189d3bb24cbd5d62efc6fae6b0	{"id":"c9f68d3e5f7fa5330d29718073a6c53fde13fb189d3bb24cbd5d62efc6fae6b0","guardrail":"input","signer":"20c804e7bcd3529382b304b73979817d773e85b10c1903cfd8fe719fcf774589","verdict":"deny","scope":{"run":"denied"},"expires":4951861788000,"reason":"Not this one."}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiI0YTFmZGM4MWQ0MDU1OWQ0Mzc3YWVkZTAiLCJ2ZXJkaWN0IjoiZGVueSIsInJ1biI6ImRlbmllZCIsInJlYXNvbiI6Ik5vdCB0aGlzIG9uZS4ifQ.eXvFE5SlSeOVJG_EDO_0bAyQMEJIc9Z7AsoAT8MDUZuC-6AGihaJjW0YFAHNNgiVzeIPq0ejis4ZPsfbrB9IAg
run:ended	\\x99115a8e53ddb33f2d4c21f4f0bdaeee9796910ea529c2711a0e1a9020cfc0a3	{"id":"99115a8e53ddb33f2d4c21f4f0bdaeee9796910ea529c2711a0e1a9020cfc0a3","guardrail":"input","signer":"20c804e7bcd3529382b304b73979817d773e85b10c1903cfd8fe719fcf774589","verdict":"end","scope":{"run":"ended"},"expires":4951861788000}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiJiNDdiYjhiZTEwZTJkZmFjY2Y2MjJhZmEiLCJ2ZXJkaWN0IjoiZW5kIiwicnVuIjoiZW5kZWQifQ.I47eomL3SG6Bht65y3wMT4WVCv9nvx9aygV1UsnI5sI-_Bvs69N40C8XFF5FpBucaUUa-mwogLIYk1oUd20TCg
run:child	\\x721f56e970aa4fe17fe6dd5105095047b137326dd1164e639a3e2d3c017cd291	{"id":"721f56e970aa4fe17fe6dd5105095047b137326dd1164e639a3e2d3c017cd291","guardrail":"input","signer":"20c804e7bcd3529382b304b73979817d773e85b10c1903cfd8fe719fcf774589","verdict":"start","scope":{"run":"child"},"expires":4951861788000,"profile":{"agent":"refunds","parent":"cleared"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiJkODMwZmM3MjRhNjVlNzQ5MzU3NDY0YmIiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJjaGlsZCIsInBhcmVudCI6ImNsZWFyZWQiLCJhZ2VudCI6InJlZnVuZHMifQ.aBIVYN6UuJbgkxClBG5w5c7y5vpfNSwB7iYlvOrzzqY4INH5mqV01l11IjJ1GuYKtZVlVlHKwDDxYSak7tokDA
run:child	\\x34b74db47f23bee884a01fc3a7d4dce495a4fa1c0add0b267555c35c2da8d86e	{"id":"34b74db47f23bee884a01fc3a7d4dce495a4fa1c0add0b267555c35c2da8d86e","guardrail":"input","signer":"20c804e7bcd3529382b304b73979817d773e85b10c1903cfd8fe719fcf774589","verdict":"allow","scope":{"run":"child"},"expires":4951861788000}	4951861788000	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiIwNmQ4MDE4ZThlMWIzMmNlZmRjZmU2NWIiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJjaGlsZCJ9.jJ5Yx71Cge46BcLXJ4S-NrB9dgZDSzknsGeY76fjG0x17Wh2BYk5IZwVma6S0UrCzjHoZlg3o6Ve04I_PXWVCg
run:spent	\\x16a8da615bf7112ea625c0b7526779d033f9501ceaecf77bac9a585f9eb98d02	{"id":"16a8da615bf7112ea625c0b7526779d033f9501ceaecf77bac9a585f9eb98d02","guardrail":"input","signer":"20c804e7bcd3529382b304b73979817d773e85b10c1903cfd8fe719fcf774589","verdict":"start","scope":{"run":"spent"},"expires":4951861789000,"profile":{"agent":"billing"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OSwiZXhwIjo0OTUxODYxNzU5LCJqdGkiOiJhYzg4NzA3NjI5Mjg1MWYwYzdiODliMzciLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJzcGVudCIsImFnZW50IjoiYmlsbGluZyJ9.37SsDdREbZVdQ3quegt64MdnSjc7sQyHBO4-cXjd6iFXe2GXUvuD4SWo2hQz-4AYaHduevX_gs169BrZX34MCw
run:unspent	\\xa6dbb1987ed23efad3a1917815edfe6831c02285de2fc66a4f73a11a06e6d93d	{"id":"a6dbb1987ed23efad3a1917815edfe6831c02285de2fc66a4f73a11a06e6d93d","guardrail":"input","signer":"20c804e7bcd3529382b304b73979817d773e85b10c1903cfd8fe719fcf774589","verdict":"start","scope":{"run":"unspent"},"expires":4951861789000,"profile":{"agent":"billing"}}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OSwiZXhwIjo0OTUxODYxNzU5LCJqdGkiOiI5YjM0Nzc4MDQ2YmY1MTlkODE2M2RmZjciLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJ1bnNwZW50IiwiYWdlbnQiOiJiaWxsaW5nIn0.S7kcKRi5-2e8r4dc_THxQCb4VgiJMtzcClDg1j1peXrwPJWn-MzFsgmom6Qq8K5tjKopKoYeiPN-0cPoyISuAA
request:b29ae96a37cab4e7d9067637ab53fe53bc1a2b86cd5f89c53cf5e6aa0f1a6a3e	\\x80c76c478efc6fb69ea013463a534a6150b141e56eedd39c4129d5b54f9099b1	{"id":"80c76c478efc6fb69ea013463a534a6150b141e56eedd39c4129d5b54f9099b1","guardrail":"input","signer":"20c804e7bcd3529382b304b73979817d773e85b10c1903cfd8fe719fcf774589","verdict":"allow","scope":{"run":"unspent","request":"b29ae96a37cab4e7d9067637ab53fe53bc1a2b86cd5f89c53cf5e6aa0f1a6a3e"},"expires":4951861789000}	\N	\N	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OSwiZXhwIjo0OTUxODYxNzU5LCJqdGkiOiJjMWQzZTQwMDQxNGMzMDQ5YTE2MmU3OGIiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJ1bnNwZW50IiwicmVxdWVzdCI6ImIyOWFlOTZhMzdjYWI0ZTdkOTA2NzYzN2FiNTNmZTUzYmMxYTJiODZjZDVmODljNTNjZjVlNmFhMGYxYTZhM2UifQ.P0yhRRUl4ywN3TmB4c2vdrU6djEpa-79feDQ0Z1KavQ5uqsFGf4pfPI1SCgjhXkg8bSUDMdXeBuSuLB1fKTcBw
request:63dfacc5ef7b52d2c10dc785343b3af8373483b156fdab0d3e0589658c2918b4	\\x6707b780e8fcdceb3d20ba70c41d7ba101ee0785a0d92b58e61ff584bf5a25ba	{"id":"6707b780e8fcdceb3d20ba70c41d7ba101ee0785a0d92b58e61ff584bf5a25ba","guardrail":"input","signer":"20c804e7bcd3529382b304b73979817d773e85b10c1903cfd8fe719fcf774589","verdict":"allow","scope":{"run":"spent","request":"63dfacc5ef7b52d2c10dc785343b3af8373483b156fdab0d3e0589658c2918b4"},"expires":4951861789000}	\N	{"request":"63dfacc5ef7b52d2c10dc785343b3af8373483b156fdab0d3e0589658c2918b4","key":null}	1	eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OSwiZXhwIjo0OTUxODYxNzU5LCJqdGkiOiIyNjUwNTEwZjkyMjkzY2IxZWYwMDhkMzAiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJzcGVudCIsInJlcXVlc3QiOiI2M2RmYWNjNWVmN2I1MmQyYzEwZGM3ODUzNDNiM2FmODM3MzQ4M2IxNTZmZGFiMGQzZTA1ODk2NThjMjkxOGI0In0.hLmw1oQwj4005zmY4oAAuxj989VIWmVgsWWURYwsrZGVpwH0dUM3UrKlkhKW9PnHl6w-RN0QF3-eumB-ghCwBA
\.


--
-- Data for Name: halts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.halts (agent, halt) FROM stdin;
"faq"	{"agent":"faq","who":null,"why":"A drill.","since":1798261760022}
\.


--
-- Data for Name: kept_records; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.kept_records (log, seq, term, record, needed_until) FROM stdin;
1	0	1595108404862218091	{"seq":0,"time":"2026-12-26T05:09:18.864992Z","event":"policy","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","serial":2,"audience":"holdshort","guardrails":{"input":["F3KjE2BDvYRgpNJitC0kd3xmG4Dp8L8ZEmN7vszv-A8"]},"version":"0.1.0"}	\N
1	1	-216366685853847668	{"seq":1,"time":"2026-12-26T05:09:18.875392Z","event":"clearance","id":"d236a98b3561087f58254589ebcac416936aec3357e27d347ee0f4753030f0e3","guardrail":"input","verdict":"start","run":"cleared","session":"talk","agent":"billing","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiJiMjAzOTQ3N2M3MmY0ZjBkZWFjNDE5MzIiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJjbGVhcmVkIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6InRhbGsifQ.qPkvWqB7LJ-IK0xWInUVyRIbT1RQAFsPUiTCTRTY4cmelVfObwIQa48JxzPET8SN8OKWz1VCTLszLH29L-NMAA","prev":"e205028c"}	\N
1	2	-3255729024828433367	{"seq":2,"time":"2026-12-26T05:09:18.880954Z","event":"clearance","id":"d2d153b3962c1c29da741de089f40e2116935d494ab07d4df5112ccccbf69ce7","guardrail":"input","verdict":"allow","run":"cleared","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiI1ZTZhOGVhMzE5OWE4MzQ4YmEyODQ0ZGMiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJjbGVhcmVkIn0.s9v1A_MjDvKvNuTJm8YAveUJmBnL3pQ_kChhFchvOT16ukDXIcpaAQUdUxX5hdTKAAIgkHvzpfycFhkCH3DuBw","prev":"e66d6331"}	4951861793000
1	3	6054963701983341853	{"seq":3,"time":"2026-12-26T05:09:18.886764Z","event":"clearance","id":"a3062fea7f9b9b77994ea89e6a0a8f8779cf35913d421912ae3b75d2e226d652","guardrail":"input","verdict":"start","run":"denied","session":"talk","agent":"billing","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiIwOGUyNjkxOThjMzMxMTg2Zjc3ZTdjMGEiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJkZW5pZWQiLCJhZ2VudCI6ImJpbGxpbmciLCJzZXNzaW9uIjoidGFsayJ9.KhsiqdHaKyv7Sa7a46ELnAo8D-REc2m29fMwVJx8l760ZKOBBaSo04a60YfuA17zpeOcSfBYzLAdwTi9p0BwDA","prev":"bba2deec"}	\N
1	4	-5764853533213337315	{"seq":4,"time":"2026-12-26T05:09:18.890334Z","event":"clearance","id":"afff20414aa9d91d943d31a86b21d827cba1b066e41b479c8e524bc6677a51fd","guardrail":"input","verdict":"allow","run":"denied","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiJiZWI2YmJmMzdmOGQ4N2ZhZmE4YjNkOTAiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJkZW5pZWQifQ.CB4K9bC2gr-Cr00_2GIH0462QBi7dK5lN1kSNWkxf_QzORZJKp3EQKJoswn94f8okFbzJAHfjtjlumjpmxO-DQ","prev":"0c079eef"}	4951861793000
1	6	6111267684000890691	{"seq":6,"time":"2026-12-26T05:09:18.897855Z","event":"clearance","id":"54cf959468327f436c493a6ac78c73d959fc6d1f8ebed2c13764fb8e5332ca3a","guardrail":"input","verdict":"allow","run":"ended","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiJjZDBmYjlhODNhODc5YmE1Mzg5NDU0NjMiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJlbmRlZCJ9.WONjYPziL9OJl86FNLBqigQa4bmMXL73EsOPZwuSuZVAv2tV4iSV2XDxZOq_uq13hkmGsODigwKShfCC0mZOBw","prev":"70c55e9c"}	4951861793000
1	7	8698545105502197751	{"seq":7,"time":"2026-12-26T05:09:18.901981Z","event":"clearance","id":"c9a188527d52e62724f5eba7b1edebbe4fab65a14131e58a5acfaa668ede461d","guardrail":"input","verdict":"start","run":"spender","session":"talk","agent":"billing","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiI1OTBmMzJlZTk2ZTE1ZDI2N2VjNDJlMmYiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJzcGVuZGVyIiwiYWdlbnQiOiJiaWxsaW5nIiwic2Vzc2lvbiI6InRhbGsifQ.-8bt5qt_unPB8XbR0fz02N0aScSvwM47SFf4jB-xpGWm5brsumTDCxs8obrsprR1D30oCChanqLZX-7N9wCGDA","prev":"4e9aa6f1"}	\N
1	8	-2782153703341515628	{"seq":8,"time":"2026-12-26T05:09:18.904504Z","event":"clearance","id":"d963cdf281ca9c940238479ccc6dfb8083de6be952ea437f4f98173bd07aef7c","guardrail":"input","verdict":"allow","run":"spender","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiIxNTVlYzg0MjFlN2I4OGZkZTEyNzY3ZGEiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJzcGVuZGVyIn0.VHvQKuJccVqS-p8l5ktGtB0jIsjPiVa0qRSUTlS2MC3G7M0of5Sy4h8dF_D6FaUHdDXnPDIwa8kbOIil_USYCA","prev":"3f106b17"}	4951861793000
1	9	-6828961783497827595	{"seq":9,"time":"2026-12-26T05:09:18.908553Z","event":"clearance","id":"6222470eb0269607b1a88c161eff5b895ca6a33e7961fef1a6ba2295e7b1d6c7","guardrail":"input","verdict":"start","run":"halted","session":"talk","agent":"faq","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiJmODdkNGRlY2NkMTRhNjFkMDE1YmMwMGMiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJoYWx0ZWQiLCJhZ2VudCI6ImZhcSIsInNlc3Npb24iOiJ0YWxrIn0.z623pxA9Td1fp0qMYfvSz3kIWjxwY9-ouYbRVeZ8gvE8Hps35ds6oJdXy_cE3NvBSL2CKTCo-oDvV63yGffNDQ","prev":"1f07ded3"}	\N
1	10	8893792372018691555	{"seq":10,"time":"2026-12-26T05:09:18.911769Z","event":"clearance","id":"7b6d190a8040bde35c8e6ca92bb73f66c14ad375d17dc164634303639c6d4a2e","guardrail":"input","verdict":"allow","run":"halted","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiI1ZGQxMjA0ZThiMTRkNmY0OWIyZmQ2MTciLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJoYWx0ZWQifQ.ivQFkVgh9oixvhFB2GiugVvIVwEPtWl88DTYwNsB5z7FYbO9slD1gjwsQuiZDOvClqtLsXbJatO9eusQApcVCw","prev":"d8740a67"}	4951861793000
1	11	-6831732661610675918	{"seq":11,"time":"2026-12-26T05:09:18.915820Z","event":"clearance","id":"3d358da3d535e4615b2055ea6797e1e2997fe1551367018c131b5ac280a497fa","guardrail":"input","verdict":"start","run":"keyed","session":"talk","agent":"billing","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiJkZDc3YmJiMWUxN2M2YTgyZmZlOTI0MjYiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJrZXllZCIsImFnZW50IjoiYmlsbGluZyIsInNlc3Npb24iOiJ0YWxrIn0.yprQcSB8rgGdxKFK9xygdiQfSyNbrw4twzxT_SHVIv1F621pP4sEZ74We_7vRuUra8yaveKD1kM-6rdXTxn_Bw","prev":"490491c0"}	\N
1	12	-1247048723686955036	{"seq":12,"time":"2026-12-26T05:09:18.918635Z","event":"clearance","id":"eeb197caff08e7e45d1dedcf34aac5699c13def220f8f912cf0c58eb7599f3f8","guardrail":"input","verdict":"allow","run":"keyed","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiI1ZmQyNjcwZWM4YTczMjM3OGMyMTI5MjIiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJrZXllZCJ9.8KUdH3B1b-RvcCKFGwCnxRnrW6lkscZtjkBBfVwl23DEJkLBf-DzCfsFy23ssX-YAkClIT9eeVtlxah1c4SlCw","prev":"4ff91fa7"}	4951861793000
1	13	-3893769528785525453	{"seq":13,"time":"2026-12-26T05:09:18.921648Z","event":"clearance","id":"c9f68d3e5f7fa5330d29718073a6c53fde13fb189d3bb24cbd5d62efc6fae6b0","guardrail":"input","verdict":"deny","run":"denied","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiI0YTFmZGM4MWQ0MDU1OWQ0Mzc3YWVkZTAiLCJ2ZXJkaWN0IjoiZGVueSIsInJ1biI6ImRlbmllZCIsInJlYXNvbiI6Ik5vdCB0aGlzIG9uZS4ifQ.eXvFE5SlSeOVJG_EDO_0bAyQMEJIc9Z7AsoAT8MDUZuC-6AGihaJjW0YFAHNNgiVzeIPq0ejis4ZPsfbrB9IAg","prev":"22a993fb"}	\N
1	15	659894907920643656	{"seq":15,"time":"2026-12-26T05:09:18.931079Z","event":"clearance","id":"721f56e970aa4fe17fe6dd5105095047b137326dd1164e639a3e2d3c017cd291","guardrail":"input","verdict":"start","run":"child","parent":"cleared","agent":"refunds","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiJkODMwZmM3MjRhNjVlNzQ5MzU3NDY0YmIiLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJjaGlsZCIsInBhcmVudCI6ImNsZWFyZWQiLCJhZ2VudCI6InJlZnVuZHMifQ.aBIVYN6UuJbgkxClBG5w5c7y5vpfNSwB7iYlvOrzzqY4INH5mqV01l11IjJ1GuYKtZVlVlHKwDDxYSak7tokDA","prev":"f764ef54"}	\N
1	17	3798590248332803816	{"seq":17,"time":"2026-12-26T05:09:18.934919Z","event":"clearance","id":"34b74db47f23bee884a01fc3a7d4dce495a4fa1c0add0b267555c35c2da8d86e","guardrail":"input","verdict":"allow","run":"child","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OCwiZXhwIjo0OTUxODYxNzU4LCJqdGkiOiIwNmQ4MDE4ZThlMWIzMmNlZmRjZmU2NWIiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJjaGlsZCJ9.jJ5Yx71Cge46BcLXJ4S-NrB9dgZDSzknsGeY76fjG0x17Wh2BYk5IZwVma6S0UrCzjHoZlg3o6Ve04I_PXWVCg","prev":"7b910618"}	4951861793000
\.


--
-- Data for Name: logs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.logs (id, key, writer, size, heartbeat) FROM stdin;
1	holdshort/a51f5dd8373a4b02+8345dcb4+AYIWbNlQwYMW3+i68YdFCug9NwpgLjUAijm+gkKo4eIl	6875238608578452550	296	2026-12-26 05:09:20.02316+00
\.


--
-- Data for Name: mentions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.mentions (term, log, first_seq) FROM stdin;
7024459998	1	278
199101820905798341	1	278
8274417101408850926	1	278
7024459998	1	280
199101820905798341	1	280
8274417101408850926	1	280
-8689568633419499517	1	281
-2927966172885479336	1	281
1632794976611406126	1	281
-8689568633419499517	1	282
7024459999	1	282
-8689568633419499517	1	283
7424104275036134635	1	283
-6423345174993027334	1	284
-3967487551337734081	1	284
5174591473857517617	1	284
-3967487551337734081	1	285
7024459999	1	285
-9167239461891969098	1	286
-3967487551337734081	1	286
-8689568633419499517	1	287
7024459999	1	287
-9015050031388545143	1	288
-8689568633419499517	1	288
7024459999	1	288
199101820905798341	1	288
-9015050031388545143	1	290
7024459999	1	290
199101820905798341	1	290
-9015050031388545143	1	292
7024459999	1	292
199101820905798341	1	292
7024459999	1	293
199101820905798341	1	293
880724469477760502	1	293
7024459999	1	294
199101820905798341	1	294
880724469477760502	1	294
\.


--
-- Data for Name: pruned; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pruned (log, size, checkpoint) FROM stdin;
1	278	holdshort/a51f5dd8373a4b02\n278\na30b0x6f3NNtPVEFK6pyPFCX+vyHzrbNBRP6+iYIFV8=\n\n— holdshort/a51f5dd8373a4b02 g0XctDoiFGAkaLHSh8qkI+IhRTSHC1ngTnSHK3MBkI/2M0dcpvKExiubrj382cTvgnEN70pXFaLLLw0C8QVmV8KwpQM=\n
\.


--
-- Data for Name: pruned_leaves; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pruned_leaves (log, block, hashes) FROM stdin;
1	0	\\xe205028caf2b3854be5abc100e1dd2dcea3e98a4450b764364ec17de9f06f695399850cf7d50ee28d5df3fc9f5ff9289f16ecfc1b3d65e2e1df5cc2d40613d4ebba2deec45607632b9d23a75d337d97a41018a039b2cc39c18266fd69a1545f5b14ae28095ae3d2e27492c0cd4f93760baa63f1115bc63bd0876b311c9ccc3479c568887ebf3baec5cab5474204f2d05fe1e7ae2026f32bcd144ce86de0ab4f93ba6afd20b06a7e75a2b080693251d9f7e3703e468a00735d4c94a0abf9f85fb4e9aa6f1000a6658594a4ee25395b17c74c9dcfd883d0420fe7bce2617bcbbba6bc2d9aaffec9b08074c179bfd19faffff23253272c5f5f9cf553068164311531f07ded3788a5cfc346aabe331bb96f4cdb17a85bd7dd1c0645fb3aa183c61ddfc9dae86f74e998352d8d78c1017830cf6eedcf41d46dd4129a27a01e459327a490491c0f907fee5dbb37253329bb942e4fc6161cec0db237ece7a5760141cd5aa2242f117c3906a9799eeeb43fa7e5a382412be37092318802ea6c08556490322a993fb03e812bff0a52f032fc32d7e7bc3ec7e28a3bbe3fca61ef3521da11bf17d0319a565d1581d9633d0713856f53e14545107edd9099d9dc1c0ab0d5d47f764ef5467c845c8a5dea3f9162916cebe529a2530a5ac88d150fcaa3b25a69510a941235a9655f08fdb3b55f7c7b46d984a3508b72527cf02b0205aa370bcac7b910618041819d43956373cf1e960e06f398e8faa52625717f4bfaabdcab4a85365a3c026a4cbe26a468eaa7af3a1aa5ac987eda5e98c8e6e7a6cba82b935cc3a92ef563526b0ba09594b084cbe21cc29fd7775340c20d75d598483fd6e892e47fb03b7dcb66bcb0ca9540a364d64fdc4d90b4a391236f0bcf78f82ce69affe9c6986b1f39fc804564fd9b8cfddb24883ed96374bd376cb02aefd07d3279b7a58a572d5eb66854c61069cc10bcede250429032224cf553b07e5e5234e64be0b884814636f8e25061dd1b4a4be200fb768adf150712fb3ba225031b87681030d1f5da02529256363406879b9823c110f1b61208f5a46d448636dc9e800181cfe839de0f3a18371ce88b4b8a1fc4e9cb2b6687339dca18a0e5448bab10fc5b3d99ea473b2d2ba61b027c45f0a371b8558be4527fbbab8fe2aab73dce92a3c16f8c483e8d1ff9cca5c4085cf696530a06df632296d66957080f514fa6c82a0bb4892798cf0ea4c9bdaee7bb2b89ba350e97aa33c2761d1ea7b5bda4c95b5d7b98552951a05057fcb3efc68bd2c39a304b2a910ff136f72096fb5b4333cb6e1bdd661e27dcb7fc688f1f257ed8207aaee2e2dfc3aca95affb1665b26c80aa9588cdc823bbf399421e94916c5f474fbe886c92b8ae826bff9a5f0d785cae5dacbceef2518d180315c0227a1d022938de2c2cf59eee45150bb6319ca69e6e609a6f185bba7e9e6fca2700d8eccf43218738989390c8000d31be4ee8dac0a459c5c26ab2621345f9851a9a623c8c04f70367b78f6f61a1146ca6a0ac20f59fe18923060668d9e3943d8f7896f378b8e199c946a40457f31d2cdb332fac8ed57a756d1b31fa7ee90d1f6d25e15f6e12e98b3a2f16b2a3bda20740336d00b1f10ff3cf326d10cdac5dcdc8db4e50a0779cdbeaec5d5711a04f255c248f50052a30a51b9ecb0905395129811c37ff14855a83b8455801792d8dc913b9c1fbdf3c67cbe39242bfa808998ea45bc39dc3c674a2b273991f77370114a4d1e81493503552faeb0a8e04e04bd2456fdd9d217cfa1b49675c770de5539184a11efc80a6dd4855fb110e85bf208baccd946b940a36e4a47e7c310d1b1356cf59eef3ae75c2c0ba8ba6caf3a43a772418d2847f27d20e49f5689676a3d7d57e877772ef8707a9036902d102ce60a09a46f64366e2283c918f19d45e9c3ba296b76738a0358eed45ce6c4c19e335a95b7cd91e2efe7add757fd3431542e394745cc2b1261561bcc9208ffd44a7c1e0edad9f6226921ccd9e8f3b7809a555710a9ddd84880e3a92f0e5532c8d8fd92298065791183af2f04bf15f41fe7a20894e9efa95b22c3bc0bf8c36437be53b38c5e2b24d33ef4b9f1daaf4a14dae2660f9d458fa41ca45ef26ec95c6f4cada75d2c8cc1a737956351cdaa260589421a33012ae2f5cc44360fc72b004b569ad9d8e69b04ac4052fefd36ce8336150a9a6d34d179bd275b3e23ed2de2476fef6b2ec1c959743b8e86a2e804dfaad9de93e9a7f1333b313bb7bac721489c5ae34c5434b7d7ac760edeaf749113cd05c3b61b4d2086c1192d9860144c972be4d2e8beda5e860cd0f654293e27dfa4a78ac69396fb7a7a365e26d997f32ff3544178dae8e1ecc099e2572588d8379b08cc911d83648a31cc6379215c71132e331ed8547e90c9757031b08df89bff1fac751926e6cf12ac8bb068da33060a06225d2e56814c30d397b0ad8ffc4124051204df1212a29a2f28c350e91ada01da177a9ccf66d3b0cc545d61213eab045757cbfb28f31c65a0165e806186c42a9a025a307b314323a108dc5b97a5431245a06f86bb940e2ef3a8ff214e787124c1daf6f224c67983c0860511e1cb0cfc7f6d82941057f90a0e09a8bc00a1df7b900dd05ba19a169966e51287efe27ced7903177a295f49e1af1470eb007f29636d8fc3bbc67a853eee60fe3a944d270d102561275f99088e0a856b1f345c571c857b3391ff5c999f4c3ac150d21a0ede58998ff83f81bde2c4d202b14e991aa4ebae4751428250ddfcfad2c3d3792dd868fe337134483efa7c57010c08dddb1894f473066ba09c09589efb93edf9cf352cb36a3b81b236f7a3ca147e8eadbc0dafef3b45181af17ac1de37336a85584d3a274afc8d9557c8c4cef4c155f0160d6880a4fc50d8b610392a14520bf9c78adc5a376e444dd2ab3711adb5ed7cf9e8aeae5746bbc049b24bf9d6ddde6bc9229dce0f6ab2c89e4babbc9b0ec7af007eb80d44519e7b6ff91c2a50ab8c95634ba7a2f0f7cd4fec59df0a5abe9fc26ce16c21de347294e48c5da5d6a97c09502720c8f6fec9f2fc6bcab5324eba15570d0046ee1676931e411202f66c8871e2da98aba1943f4f5dffef124e2ef98fdd22aa78ab48b8b11d23abebea06293fdb1b650185ab2e604a94548e91cacc1068812fb41d796429489a1db1e5217f343ea09304890364ce2dddfa5728c0998c8845f8fc0189e17c7ddef58547da3d58cc02cc8be13e5f64217b0f084f48261babfc6b56ec8738fb036a8ef0adcbf374940868b99220def156ea40a00273af760d946f9e0f418aac40841f13f969048953b81c7236e0275167c9e530c21917ba7fc0429a0e0de747afc25e039f8ccec3117ebaa4bc258c16ecea02c296dbe4e34dedeb7163ff35b87ef14142b6571f5dd5970d545f3346db0c6c49a8f19bee23bc8246e2f826caf99aad0475de28c3fca5f154aba97baf6690124b9653c520b4f01d6ca32cb1cb209ed66c802cfb06032c9329a923d66b8e3d1845330208c8abed3178be4dd0f23c6b2bf41bc3133ce2500d80a36db22c606ea9c3862e31dfa7c3c527de4ef55090919a40d26aa1ccf5579acd80b5e0b3e11f7fd8196a3d03d3a3ca00655f716a417cfb453f1fe76aecedeae896dbb2cbbb8ab1e20c460b7d09de6e6f1536010fb65b03e51d5521cdf890a4ed487b22edd10675f9a6ec0a4459968e81271dc6e5333e256680ea7d4c1adc9d98d700c2d29bfeabbc4b963e362e0c23681f2406e4f6c4f6774194c003a229bc2cc32345abeff5aaae64b82e5f987a17552315d43dc69ee4be4fbdd4f81f8c045a0e628399a113f5094060931571b0e5ee92b36f696a965e23243dd736a042e618093678653ae3889f89c678476056fdb543d425b70eeef8e5a6f98f11aa396229af06ac1a88e4f01e4e2b1a909cc9410c84ad0e551f1d47115dd6666c931504660d2a81e89eac0619a3c5a5f0c912432958897e357d8704f3cfaf4cb0424f04e3168b55bd6f317ee6c14ddf8521b0b9033e7b5e272c4896d069e3d378db886de5fbf9d8da57f611a82a480d69af8a1cf1fea91e0c4bd611d966356e1775e0d585d96f77b5a15976d13f586e3e754a4d7abde6b1be65223d2aa64abd1531230346147532cb9cb40b78cb8ec82ffc56701d72ccb124576678a2dcd72100f6f1ae379e78fce9c1a30578df7548518dcef0a8c5a73aa3cbe19e4d7279de5970c0291d1c52f424d345dc6a159fd09fcb48f0b0d3a0d5045cca9df23b4b9e6c4b061e0a60d0d901d49c7921174d4bd0b15f382ce2044cd104ea0754b540ab044f9c3b28839c2885efbc100b9f9b3ad967bea07a4db76271e8b190a825dbb0707b45ed1db30cef288c45a90418554f6b2da435308d8aef622cfa518c6ffdd96b5acb51d7e09d3bd220780c0cd127552b544741fb6666ebc3ee7575295145d6869683c199c61fcc92ee7056782e40808c4843724e1cdb8292985286655cc237a590c22c3e5e5b75ebb5d72bb21492885432b686a392d31cfbe3d7d1fcd1f23d7e5918b1a8f30a9b5003e397a4fc74c1752013519dfc8696e2f610472175630a844f6cafc0122aa12f67a013b4dd978890233425ec14db82318c5214a24466fb13cee446b13784db8040a6ec660425e5fc138ec49b7082ba47077877a47e71ecb2eb13f733ce51d59ca616f1e0ad45730e8ecb6df7126b155dd6c2093d6f274889fabed6882e3c9dec38e80e5d33231f9333458b83fc07659de924ff415bcc3460dcc71299243afde31393824e54c9ed22b5d582239b0922af7f82b871cedde11712a5ece50c10378271e71019d06face9203723df53e2bc5c0e26e42a183d122bc7230c6ea3dc547962cf587172c9d09b6ce7984204eea5f16935a286e4790969c3b8524d0bcc919158c28b0a912cc580003bd54a7ba702eb74b199722444fe7be5e4e12e62dfefde159812b2d4258391e50954b470a6dd09067f8275c93f8bcc89c9772600e62a3a124ac01e3c1fcc92694b9228eb7474a52815f7614c25d869d89546d27ceae603e817c6ae26b76311d3df027bf95bbc4d6c2f1212af51ad2782ecb0bf6820df7546030971271511bd5a9dea92cea63659101ad9d2c58c9f727bc85780b5437933d029b54b3d93a190e4680ed661da9f01b66879b8715424ba07468d0aa0bd99fa71c649c799eece583839fcc3c3bd4e7f1ee56b6e0ff6e7b9b61f398aceaebf3634291ae37e234113a5890e94ad55442e058ef4c0657002fc9f9287e474317ad3b42ae4d00e49cf795d0778598a6d8ad1e30f3330fe88a34e58fd54cfa545ceb3403b65e29c7fd07df3522e9f568331314791165b0df1927e5f0acd1c06d81c6374eec89499b8a78d5b615e973fc028193ed4ce0823bfef99263130c9828ee9c5a651ef35f46cd75807718bb4bc680f28a94566c039fe75617e57f8a78e28fe219a6e82a3980775a29bd603c9d3f0850a1f11d9939024e7f32353c8e92a80b62141033f6281be1e69ed18430529c860125fc37ef5af0513dcded52d8dce30db3d1f61f4dbea686f265c9b6045e63ecb2bbd9fd36527159aceeb6db2ba362961735edf3182acd882d2f4754725eae5f1700d641093427e588a014ca66f0f280892cb24555ba47e9e4561e2aada80e23e471d97724a247b087c5c44cf4b914d721171c30aa461dd62634717c6dd4a5e691c0c5a99b497417dea413040a00d89eb72b8290626cd68f1751655c8ed6d329b6e4afffe10dbbd807701a1ade50921a218f276de48076c436e60caed8e2ce51d6c7f4ce6dc3fd57af33963baa77186a5c58b35e60352f88d3ab80b9db62204833b938f35894754c1b111309342ca37ff83077f1f793853e9a340174eef15989a3dad2e6abf56098d17a9ffc5f1a2f623693c3ab8f7073766874b1f334ac9721ec3fe7b152d911c800a390fded7e323d74eaffd5d4aca507ae8db7c5b609da32081990d2589e22b039d7a5b3672e94a543e8f2dbff1e77bbac94f0b1143c9a83ee6f50724674717fa5d65d01a2e2a7b60102c7505efaee5c1cea5cc0dc6e03ad913ef6edbc0efd679229d3cc1587975cc496f0896cfdad74e4383f02d6219a8feffabee130dfb79f31cb93a075fcc9f7654280ca92f72a32602e8bc4f72adc6bd015fa12d89a4eac8a316fbbc39d128787f603212421fc28744a05d61de8c5ce6ca009e629cc477d3f59c300b2105e36e082e61d1b4fd8b8f1336d101a63615625bf18e81ac667c85b1a934a9e6a10d1077a86a27955544e9b924fc6c321eff1d76e681dbcd7a0653ded1e894c4a37d0d64f8a427ad6527f2baec98f326ac7442982e146317c9a5d21f1f5d23f6f3db2c73c191da3cede8d777b484f00b3276bddcdcc818b1314206959f73db6541978727d12d2454716d4f09b8de87ad77c8ac92ac47b71c96825c550e87c4a1ef285fa0216cc54de0cd27662853f6249d58a37b3ab3b8c29f22543ed367fc4e4502396004ee00bdda2f6597f72f951b5f943bc094e8f62b34b19b267973b4335bf8178c29a801b0fec34ef9b156a697b1d0efcedb41b6d4839e797daef6a68912e6edd190197a10c0661755cf8c16ec1fa0544d2a31bd2c17d78293107b7e32fca2cc4db72aeb323515536650d9df032ddbf108bb0b496fcad0ca729b8ce357eb5ecff86df90f0b33fc853c510c0c92f2e6886a24651749e055be80bcbc81fd5c68dcb7d97304779e594968790030a8b6d16c7c6544b71a422316b604aa49a4b0971c48e3152394f14a2e5a3e17654e5443c234597e418e2e80b0fdf24b97e4b967c8de93ff53eebb77f98c19b982b90097573f9ddff54f66597bacc8e2aba29f7c75be07b9cbca686311561d58c323ff6bd4848d77d94f97691b0f03995abb9ecf4512efb21cbb41e7731fd3dc979d4294216f93fb0a9f31a668c12b432a981f4cc4990765879df5fe103254447d254701b5ebfd751e16ec849834ea6f21d64229cf2f691d68f9bc6044d0fef938470ff30fcdbdf5034b476e6e5aeeef98f47525bb7f79df3accaca3a12ddf91d9bca3666fa71e3f48fa8e0a78cec277cd28c14e1e876619870602a4ff137ec7dcf151e79f7fb7587351ecb53ae0eb1ecf21d1f27f41c3520c8f3744c7a65c9b4192262986e3c87446924508c60716eccf2232719f74896be303e5bb79dbf02cf54532f7e582a42f54cc5ed761e67eb1aad09e80419113d3d680c95b589d7b12a3ac5fc154562bba2b3e0a43e26b84a6410cf77893ba95ee82c282bfe99256104edf1441de9a9f6841ff96dac315414cc39cd574c0e56fcfc565a01ceb1c46db6fbe5dcb988c1d67b1a8944370581a7e8efec260c221d110f42b88f02ba1b0b42fa02a1cda298b3e466ef9be5cffe63c24893d819aea3d51ce3759ee6e6881e9b9026104d8e7b319a6d7fe0c26fe92574d5b61f676d5df3542524d72709e6300012f2953112393d1f534208f063e15cb6c1d8a976925676da27e970a551df7ec397a15cadebe8e4961b3a832ebb9b43cb757c6dc0bae0d5793a0958a31cbd665e4fcfd1da97351f3cbb953b20c8e80ee68c1ca602811d6521cd2ad0df886aa325d848f3262f6d2139ff773fc0501f4b7957173f5fb3305fa5989183a4b7f7f783ef0a224b0afc4d772d4016cccb500a5f22eae8a778c10132d2bdcec1e13ddcafded3913f17aaafe30132af4096460e30009d79ba53f073c824f8e0c239cd12af96ea8a1cb55e1fa775a23eb9af9e11c0f7351c65a9f2ae98348b79f70346fc98372a99c5645b7723bb1ede275f6f5ebe39567699217833a71bf770150626393f815e266c541924af28e3594610f798cd9758ee1f021b3b17cf709fb732a0ade95e2ff92e879547cf371af2049e2a2801e94f36b17f0b09883977c0baedbf53a352549003c885ae8b14a00898a4b00b0b9cef6931baf13fac84e8cbcbcdb0be0c3e8f93c53c8f3f637a69c3c9fecf7982bea7542cc6d091c42c5ca2c408b44fb4c2491dbe6c96a088a19912e15bd6dbc41f6a9834202d671183dc3f289f1f1b6df5ea9e0c31e4c4ce5c3ba3ad12022877eab7b84adb1965fb61bb325128a24f9b6e445ea3b1aa4d607f779717cbcc3d0a518cd66f730e333f55fdc29ff8c825641c713cf0cb8bfc042392012edb24bb75051e0d31c26f61c55bf47023257a7f61b0ead286aba5b7d439b97991815708dbd9a45ef81c6da3d06220fba3e3e752f8cd1d3d49e2e71570093db907a218e511251654253306280ea5ad8b28a4fb32b03b95237ce13f499b5e10e19eac87322a5f9e6ba015775d10c19a4bea4bedaf3dc2149a575b764fa7eb06a24db9bbba207f61e038dac90712566ea80925b32a39ef42cc0d02f5f0650d96962bde32b8eb064f4efe8758c684eeecc0693836c8c2d3ba0f3c658d79bfd03b5afe41263587f50064cb0cda5a90a99917a584e3b5477702c14b508552a1c3e48612c1897b83f9251e017d331073c3c10bf0862316b7954515b4733ca9d6f9c5e7465adf8f5411ec527cc3f908ed566ee78fa4dae4cac34b87449e08e1c6f822d62aaf47602445bf1a4c5c3f602fd8eaa2a7e39af94c0fcf0b2bbff0176cb5940893c976d13d78c0156aa2e7b330974d020dc1338b6ea36b7bd448e0eef25123247d334d8b126f687a0c960faa69fadf1079fede5e532bc0b0872b29e7d09e697748d3f3c64fc02d87ff55fd322051d17b2b379e3cb3c81887addc20ab3172e6bd81772fc5adbeda08cb6f1bc65e0cdca5cdb1b7340763f6e1e3ab66c42899c694adc9a54bd28ee1257c10488762709fa5a3677c27bc7d2ba002499c815935a1ee7e28ef2df9e94c887e07bc3121d7b7a9559abe2d50a7ebd91ccbe2dae9ad6bab36c1cbf773771eee5e15aa62f91d0671c0b25b8b994155e8950b5945bb3cecb9975d98cb2798224af31df3cf9d9104880a472eb213a9f8d762da81a59ef36f154641daac0fad446b4ce5a49f960aae9e6640d97156869f7a1eb8890349b5813f50cb6ffe719b5b39a62cbe4a2fb97ab562e9bbe9cf7d5c3e3abb9f3d68376f4469627bd76d47b02066800d3312e8233df257d20f8ce9519b3b42992be94589148c404170445e07749ae4e9e9760836dc577d54b4ff142a785e8b6595bcb972966b0ff29a7f7e2aa2a8bf9ed882f5b53b55d0b1d37982f357e03b3cacf25e4ec5682ec35966db452cae1e6b9940a2aa096befaedc5df23042582f5b8f2775015af89b1588d00543a3d1c8e94e5c8a609c6f5d4abdedbbd645a114d5395413c598186a45fd12ecdd7b3c11c0d110a17a557820bb1884fb3faf61962997813ccb2d743319815543005bc9861a433c9617906b315e01582ca6eb59c8558b81266cb89151207f086571422cdb5ec5d931480a2ca43423aaf16a833c937575e5dea84bd52e243a9ef6eb899f6c2c3f017a42dc93e186092ff556e46d8d4871f7e1385d4dcd4682b8c441cb37a3e36444e7d21a80283bc5aad0907aa22d407585142df0a2d99048180a56695cbf63fb056453485e97ac4a95c2d23beef1174a747c59ae695ba57c494c7ba8506c9efce9f6918fdde0a9816f85361c9d27b9a8b0fcc6bbbee448daf328fee92925be849421f2d3758141ce6aea9a7de45e91a37512b45b5aa8da3bbedda6265fa74d981f6ab25fb82fa10c10895d0ba33dc60f7ca05ff3a9dddd794def553b0a7fe919c4e51c009598e8cae0e96843501b830c41406e71b4318fd738891d1e79351d1923a3ea93f9498b43ac287113962ada8c048363117692b5ec64492ac915ae39eef38db655b2f41dcffaf6ffb54f61aca7b5ef1c1ba51f67d6554cf02c4b2234e3414e7fef817472e7fa3560628a58ef7013907136e5f2e3eb797715ee76d39f3f918e7959846ee9dc1026e16ab895ac9d2f866753b09bdb2047d38f18c9945348b5027ea0f2d59b41ae44f6855a13e0d20a268950cc7da81471540ecadd165d9f2d3c3f92969ea08dcef2d479310a3a4426cc51a36328adce718840e96c7d81ed3d8a07f447c7ca3b44c406fee860d88350cbc3a92b1c71d6fe92817d4e7ae24c7b2f201242fe32d69d762d621ef372ea99fd5ce119d43d4b2ed684a7048bb72cf4ae6998c3448a3a2d79cb20bc14841330be6153cbcbdc46b36e8e21be8d8077d6c526a15b8fdbf2c89777526d42f018f3e842981bdba73686bd56893f80b4af857f9e7f26705c3acf7468d4325e7f20d843219d70934396f1d041c61ced9fb41940d5bd3a9c29d8c3d49d59a353969862652e5c59bc6dae37b1c014b7eda391843bf2c699d46ff907f11cff3254a57cfdf234abbf4a8c5862c85966d61d1c39db72a180296826c504377af1a13614a1714f3bd42e2a7ddb5f6bfdd3da4ab5253e7eda897e519444cd46cc16dc6cd0d029d25812e9dde184d5740b1144f943c9a59c10aaba6eb3331b7553dc3b43d96a45df7c9a2b0a83f8abce820b4dde9007121fbf2e2a9d5f89474964c9666c42a408c2384f949731ab7afa9b40109599762a4fde4f4b123b341c5a4c7c6c405f5c2d0dae4c3d32b6f64dc38edc8e9e35e6c1596f5998d474ce9c1929fdf60190137140c3f166a5f79cbb25ce26667dadeef00fe5a50216db17fa9c2def63c51f6ea37b511037a778d1213062caa0d29b82876e1e0bc252b5ab2501083639d830dffd793472e47f4707def3016f4b365ec0f3fdce4aebe7afe91e2de76af08a7a07d6731c2bc6450455b2c3915b5e595ecc768ccb18c1d9f838e98421221453418cb56b69d7323db8d8ea0047bbb5f226333edbed992beb98b6d1e3980cbef3fae04c206646f8c63cf7b054202e705fda9d15fae5d386b79590e500d0b121239169c911229d3b0ae75000cc27e8289e6c12832eec33ee191117d1be858a7d904525b742fd113cb788598d150cc40d361d066f5fb08b991548b6861c8debeaa92e93150c0615ecd04e09b553d0027b902b11eee52279d45aa92ae41b3399cb0dbadb590a870e076b08c9b65a96dea1969cd5117803c5c3d54b379bec55f060d91dcdb67503476c8a27535f1e7f6e301cce69fbcda36f3b92953479cfae3d404d643bc9d072288e674b0dbf50717ad2697e61ccafac163ada7553af527c31aed23b75fdbbc76626942767eb3f1517e84c3f4dac83a800477aa8a97e7f7edcb855fc0842dd45e3baa86336a2b19afae1d874fa13c1cb3ba0690a27f562cf55beee0bd293589e514c619a29256b17b7acb174753d1b4e1c230ce1b4f923a672f69f5ad2a00f0bc1cead602653a0115504ef1449fd58bbb4351c97d77740274b9a3299012108a487e40916f0bdfbc7029fa7ed0a20b082a590928ace9c2e9b3df8c4d94e10a9884af8d20fb3047bfe73148c2b2aea60dc68528d312e1e5330d64a9b5ad3c4787a81775548407101e6c370acf1229c4a84ab6b2b1e388f678e2013b1e738829d37ed7f65f1b1148a3108bdad186c88702fc57d1158bc3b3b01910afedca6609ee36d8e71209b94a78548d50ba31389882f0f95c5f02d670c037a41c55bd689e5a709061419e6653b3d05a1d257d7141392277584ba1b
1	1	\\xbc23ec7254bacda5e85eed50bc7ce8da833439bde2a5a89ee8460aa33a7006c0af16dec51b07e8bffd88b3dc827b4f1b80164846a643ebadf2e764fe964d785196d8a48623b68dfc81d3e2b4f3fa54c3a26bbc754ed463fac551f318fb7e1600888704dbf640c3454852b964a2fdf059282a4bc284588c88724e8a1683d8e7b0a1a657859c032017fbbf2b9294b7c8f12648935fe206b6b71a8fc0c06cf7edcc70fc68522350279bbff3622afe5e1925ac7051d4de1cb3b0d94595d7161e1d887126a8afbd871e1c7a995102949de2f7a78a359f5d3a63a9fab145cd45aa4ea3ee36cf2a843175c180869ce4c5e007e48042c252705586cdf4e38100b38c539884f3d5e1a5efff337a5a33ded6ac7464256ce9040bb5fb5214273b23b98b4b61e883cd554f8d4a5673021ddd153df6ae18169b438d74b1347efffaa6fef9af39e7c61cf8b926c14e5b778bd4faf1ed4e08116f35857a4c7e2526b6ea8764d8daab8ab6831b82b047cc2fdffa397976b953eeb73203b60b41b6c13ce4e9434d514f46fa8756a54aeee9bca16ff5de81510246669a70f64bab5b1bc8002f4976184e699f2a04d3f68cc8794f326786da435a13c8f4ee81f2bcf1a3afb561d63ec1d593d3aa6cccb7e43c106eb78af56d81e673cf74d8815cce333d0fe796afce17ac17f635750835fdd73bca9e86be35e8ffd90d346a41c5361310a24dcafcc3be9b8e8297949d4ae70096aa52572e145a967f5d693e862963cd5710dd06445bedb53247d0b23988d21e13de437e8dd55c156062e86fab549b1747865d399605927b38e982e7d1399a385b586bc0ab41a8df517d5d88026027009fd461361d65f6838f850ea3472b244a349537cbbcb47b1b374034b6f0911874011d587411b8ddfd10c37f1d5cd21f3827893f68ebd7e6148326804704799677d7612a8cf09306ec4aea20cf03098fd1d8249f1b6c95002bf815f1e4e519a51448e3ebe8f11299
\.


--
-- Data for Name: record_groups; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.record_groups (log, first_seq, records, checkpoint) FROM stdin;
1	280	{"seq":280,"time":"2026-12-26T05:09:19.685281Z","event":"outcome","receipt":"01a2b0c0dec1e21163e442c2d7c59929b3af0daab3d1","run":"cleared","request":"80f79b752a64227d0e555e1dbb7973ca46e162775e3bcf81ed2189e1d46e40d8","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":1955,"prev":"e2456eb6"}\n	holdshort/a51f5dd8373a4b02\n281\nvOwECZIZWj9tel/I+brf1yDPD3Uhl/zw58Ft2s2elaM=\n\n— holdshort/a51f5dd8373a4b02 g0XctJ8B8/GIY21dhStBUOY+NZKbrRo0JfSOq4jzCVOiEAJhm3Wh89eYAu/ZIz9BDGjVuwuSSb9oTQ0SO1HuGHS//wQ=\n
1	281	{"seq":281,"time":"2026-12-26T05:09:19.822589Z","event":"clearance","id":"16a8da615bf7112ea625c0b7526779d033f9501ceaecf77bac9a585f9eb98d02","guardrail":"input","verdict":"start","run":"spent","agent":"billing","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OSwiZXhwIjo0OTUxODYxNzU5LCJqdGkiOiJhYzg4NzA3NjI5Mjg1MWYwYzdiODliMzciLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJzcGVudCIsImFnZW50IjoiYmlsbGluZyJ9.37SsDdREbZVdQ3quegt64MdnSjc7sQyHBO4-cXjd6iFXe2GXUvuD4SWo2hQz-4AYaHduevX_gs169BrZX34MCw","prev":"e71afd16"}\n	holdshort/a51f5dd8373a4b02\n282\nHLJcaHnF/I4E8rWv/Hv9N6dahh93YFHFJdwDCwWFQk8=\n\n— holdshort/a51f5dd8373a4b02 g0XctKKXBxIhC08f2RFiMoJvEhWJSRloS3d2O8hzjZcXXzUVV/hR/L/9mOiSIOJr9lyqsVZ66xv+mjTKYzzLDnc8xg8=\n
1	282	{"seq":282,"time":"2026-12-26T05:09:19.831150Z","event":"drop","receipt":"01a2b0c0df5283ba65b8f572622cbf9403f25304dd3b","run":"spent","request":"63dfacc5ef7b52d2c10dc785343b3af8373483b156fdab0d3e0589658c2918b4","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","charges":{"spent":0},"stage":"request","code":"clearance_timeout","prev":"9111196e"}\n	holdshort/a51f5dd8373a4b02\n283\nK0m2dZCB+tsz2H6isv9gqHRq+hS7evnrjn5ouChjJcI=\n\n— holdshort/a51f5dd8373a4b02 g0XctGlGuuSWYeD0r+piPIqY7QrGG3MVz7/1hA71bYjlczZYIs1OvMr1ywtS6FmCrbGT4QlLd4mzdad7zbnp+DCAOQY=\n
1	283	{"seq":283,"time":"2026-12-26T05:09:19.877593Z","event":"clearance","id":"6707b780e8fcdceb3d20ba70c41d7ba101ee0785a0d92b58e61ff584bf5a25ba","guardrail":"input","verdict":"allow","run":"spent","request":"63dfacc5ef7b52d2c10dc785343b3af8373483b156fdab0d3e0589658c2918b4","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OSwiZXhwIjo0OTUxODYxNzU5LCJqdGkiOiIyNjUwNTEwZjkyMjkzY2IxZWYwMDhkMzAiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJzcGVudCIsInJlcXVlc3QiOiI2M2RmYWNjNWVmN2I1MmQyYzEwZGM3ODUzNDNiM2FmODM3MzQ4M2IxNTZmZGFiMGQzZTA1ODk2NThjMjkxOGI0In0.hLmw1oQwj4005zmY4oAAuxj989VIWmVgsWWURYwsrZGVpwH0dUM3UrKlkhKW9PnHl6w-RN0QF3-eumB-ghCwBA","prev":"4dd82eb3"}\n	holdshort/a51f5dd8373a4b02\n284\nV0EMhY7BSUliWzN0uGeju0NX5bQ8wJ5u7z20Fa8u9n0=\n\n— holdshort/a51f5dd8373a4b02 g0XctHaYSFTU/fIOWCV1kD4CNSOcEfSWXOLunmdvgTbal2uhpu5mglvoOQ3Ys+K2sgft/zILa3n3VJ7x8EY/nOmmmws=\n
1	284	{"seq":284,"time":"2026-12-26T05:09:19.882508Z","event":"clearance","id":"a6dbb1987ed23efad3a1917815edfe6831c02285de2fc66a4f73a11a06e6d93d","guardrail":"input","verdict":"start","run":"unspent","agent":"billing","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OSwiZXhwIjo0OTUxODYxNzU5LCJqdGkiOiI5YjM0Nzc4MDQ2YmY1MTlkODE2M2RmZjciLCJ2ZXJkaWN0Ijoic3RhcnQiLCJydW4iOiJ1bnNwZW50IiwiYWdlbnQiOiJiaWxsaW5nIn0.S7kcKRi5-2e8r4dc_THxQCb4VgiJMtzcClDg1j1peXrwPJWn-MzFsgmom6Qq8K5tjKopKoYeiPN-0cPoyISuAA","prev":"07749e60"}\n	holdshort/a51f5dd8373a4b02\n285\nczkKJqb4s84nbWLBAmcfqQ5AEPqn/bsLEBCSsmVUfKw=\n\n— holdshort/a51f5dd8373a4b02 g0XctJSm1IS2AE1NsVDdTWA9NuITIXYM0WBuzCyiMeLwovVbaOfNmZfQpdImfid1OhX2N8TQTjh+R5poEl2nZ6+nYAo=\n
1	285	{"seq":285,"time":"2026-12-26T05:09:19.888811Z","event":"drop","receipt":"01a2b0c0df8d4145c140000c9793f83ca8ef0b197e38","run":"unspent","request":"b29ae96a37cab4e7d9067637ab53fe53bc1a2b86cd5f89c53cf5e6aa0f1a6a3e","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","charges":{"spent":0},"stage":"request","code":"clearance_timeout","prev":"775717eb"}\n	holdshort/a51f5dd8373a4b02\n286\n64CUVcwfTnDtB8IgZxRYWB5fZM4klcB0gLQAUfJCyks=\n\n— holdshort/a51f5dd8373a4b02 g0XctIKOBr3H7t4Eb+nTm7IPvKgDlltGNKBQC4KWBAswtHv0dxa6/zBV0kG2qUPpcjynS1Hlr4caxxLxEO26e7KRdQU=\n
1	286	{"seq":286,"time":"2026-12-26T05:09:19.934015Z","event":"clearance","id":"80c76c478efc6fb69ea013463a534a6150b141e56eedd39c4129d5b54f9099b1","guardrail":"input","verdict":"allow","run":"unspent","request":"b29ae96a37cab4e7d9067637ab53fe53bc1a2b86cd5f89c53cf5e6aa0f1a6a3e","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODI2MTc1OSwiZXhwIjo0OTUxODYxNzU5LCJqdGkiOiJjMWQzZTQwMDQxNGMzMDQ5YTE2MmU3OGIiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJ1bnNwZW50IiwicmVxdWVzdCI6ImIyOWFlOTZhMzdjYWI0ZTdkOTA2NzYzN2FiNTNmZTUzYmMxYTJiODZjZDVmODljNTNjZjVlNmFhMGYxYTZhM2UifQ.P0yhRRUl4ywN3TmB4c2vdrU6djEpa-79feDQ0Z1KavQ5uqsFGf4pfPI1SCgjhXkg8bSUDMdXeBuSuLB1fKTcBw","prev":"04ee4d87"}\n	holdshort/a51f5dd8373a4b02\n287\nDjak70nzpQDPupGhM5PQ8K0W+8z8kltXt3CQNReLqGs=\n\n— holdshort/a51f5dd8373a4b02 g0XctCyKOZgm2EPPnzLYajKPEGyH/lpmCeD9fTPzpc9lO7nWxMFeax6WY0jfjnFmtrHotaTQXV+2CNW40jWn7j7KEQg=\n
1	287	{"seq":287,"time":"2026-12-26T05:09:19.940232Z","event":"release","receipt":"01a2b0c0dfc1c84466297b98373afafbfe8cf3369aa2","run":"spent","request":"63dfacc5ef7b52d2c10dc785343b3af8373483b156fdab0d3e0589658c2918b4","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["6707b780e8fcdceb3d20ba70c41d7ba101ee0785a0d92b58e61ff584bf5a25ba"],"held_us":0,"prev":"e23a028c"}\n	holdshort/a51f5dd8373a4b02\n288\ncNpJ5G97SpsMvjBLz3RY615B9sWHeTUcJkd5MEp2jMA=\n\n— holdshort/a51f5dd8373a4b02 g0XctJDvAiwx66+4kr+aQiGudyKRbWubfT2/xfhWSPFU/ObDZ4Q2ikNkNu0R5QsnNNZtUX0zkHytSnj957/RodDaigM=\n
1	278	{"seq":278,"time":"2026-12-26T05:09:19.680786Z","event":"outcome","receipt":"01a2b0c0debc004ab201440db3f7c74d0d91c86b685e","run":"cleared","request":"80f79b752a64227d0e555e1dbb7973ca46e162775e3bcf81ed2189e1d46e40d8","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":1826,"prev":"180934f8"}\n{"seq":279,"time":"2026-12-26T05:09:19.683461Z","event":"release","receipt":"01a2b0c0dec1e21163e442c2d7c59929b3af0daab3d1","run":"cleared","request":"80f79b752a64227d0e555e1dbb7973ca46e162775e3bcf81ed2189e1d46e40d8","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["d2d153b3962c1c29da741de089f40e2116935d494ab07d4df5112ccccbf69ce7"],"held_us":0,"prev":"17cf7315"}\n	holdshort/a51f5dd8373a4b02\n280\nQPLd/H40zTSqtKsYMC7YtWzjz7191rIRXF6DcqLfZO4=\n\n— holdshort/a51f5dd8373a4b02 g0XctICoAs+AkA8G6uyJRlJdHd5tuDpbkyQjOPP6/gzGDhZTp9+Ps3BYfgYiesM/qRxahF7HdG4b/cX7Mgpmy7t1qgA=\n
1	288	{"seq":288,"time":"2026-12-26T05:09:19.942944Z","event":"outcome","receipt":"01a2b0c0dfc1c84466297b98373afafbfe8cf3369aa2","run":"spent","request":"63dfacc5ef7b52d2c10dc785343b3af8373483b156fdab0d3e0589658c2918b4","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":2901,"prev":"447f39e7"}\n{"seq":289,"time":"2026-12-26T05:09:19.948283Z","event":"release","receipt":"01a2b0c0dfc7421830df9116ac92cd0b5bfcf68d3c10","run":"keyed","key":"lost","request":"c8163c5222b2b93fbbe368fe68ed1a2ca6c14e0550ff115517f25a54c9a46024","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/lost","rule":"payments","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["eeb197caff08e7e45d1dedcf34aac5699c13def220f8f912cf0c58eb7599f3f8"],"held_us":0,"prev":"1224fa2e"}\n	holdshort/a51f5dd8373a4b02\n290\nMsaShxPcSqfbB7u7ZpzMX32DY9ul/Wuazd3jKoB2VKA=\n\n— holdshort/a51f5dd8373a4b02 g0XctLdj3Ocyo+yeAa45KS5Iw+GoFlTgf9AwcKiP3G+BMQrkNnena6qV99Ka6Z71Kf4HnJTR24DetSOlILDu/J1PjA4=\n
1	290	{"seq":290,"time":"2026-12-26T05:09:19.952096Z","event":"outcome","receipt":"01a2b0c0dfc7421830df9116ac92cd0b5bfcf68d3c10","run":"keyed","key":"lost","request":"c8163c5222b2b93fbbe368fe68ed1a2ca6c14e0550ff115517f25a54c9a46024","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/lost","rule":"payments","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","charges":{"spent":0},"outcome":"unknown","code":"upstream_failed","upstream_us":3974,"prev":"b3b21d15"}\n{"seq":291,"time":"2026-12-26T05:09:19.957963Z","event":"release","receipt":"01a2b0c0dfd1ce274f242823940df1012360f19fcbfd","run":"keyed","key":"answered","request":"cdd1beaa2b3a4fa9cf65166cd2932592d364837d8fd84d235d0983683f983067","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["eeb197caff08e7e45d1dedcf34aac5699c13def220f8f912cf0c58eb7599f3f8"],"held_us":0,"prev":"d9bf6bcc"}\n	holdshort/a51f5dd8373a4b02\n292\nkqqONXdlxCKLmYLA55As3W1i94c23Xn53HqUtiKEFJU=\n\n— holdshort/a51f5dd8373a4b02 g0XctFGxw0IgKTiA3L/ifMhhjprCVeC8wWIafP0D8EqiYPmEa9BZDFKeQywOwlXX7DIHE1O4Ws/XMMM6O9mBJ9n8fwQ=\n
1	292	{"seq":292,"time":"2026-12-26T05:09:19.964858Z","event":"outcome","receipt":"01a2b0c0dfd1ce274f242823940df1012360f19fcbfd","run":"keyed","key":"answered","request":"cdd1beaa2b3a4fa9cf65166cd2932592d364837d8fd84d235d0983683f983067","session":"talk","agent":"billing","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":7167,"prev":"778190e9"}\n	holdshort/a51f5dd8373a4b02\n293\ntTYH4Uqy1LSa25IakNfiZJB/vvyfHTBHfLhj0FbviwM=\n\n— holdshort/a51f5dd8373a4b02 g0XctMqRu9jyPGx8mRnv7YCjFOHOqLZQ3QynZ4BFXbjsPNYWB6Lxq6pZ9myJ+eKXFbN0j3bOhJNTdALKKmRZ0yCUug0=\n
1	293	{"seq":293,"time":"2026-12-26T05:09:19.971746Z","event":"release","receipt":"01a2b0c0dfe0bf4675cc7f163857adc0dfc1b40f5037","run":"child","request":"e099f9efaa557b8fa18941d6dae4637afbdd7a1ce1c605fae399b4af4a9ac69d","session":"talk","agent":"refunds","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","charges":{"spent":0},"stage":"request","required":["input"],"clearances":["34b74db47f23bee884a01fc3a7d4dce495a4fa1c0add0b267555c35c2da8d86e","d2d153b3962c1c29da741de089f40e2116935d494ab07d4df5112ccccbf69ce7"],"held_us":0,"prev":"a0a8020b"}\n	holdshort/a51f5dd8373a4b02\n294\nI/1DcxAfx8xp2KGZ6Sdkf5RVbz7FOOtWqiojFW8i7cA=\n\n— holdshort/a51f5dd8373a4b02 g0XctEWumQg7z5/+8KUMqgeiq2D9DVep4VYPREa4vruqXXoIcUEaay1xzjlRWsdwhkbJHJ7O2+fEsmpvNMf6bkU/6Qw=\n
1	294	{"seq":294,"time":"2026-12-26T05:09:19.974199Z","event":"outcome","receipt":"01a2b0c0dfe0bf4675cc7f163857adc0dfc1b40f5037","run":"child","request":"e099f9efaa557b8fa18941d6dae4637afbdd7a1ce1c605fae399b4af4a9ac69d","session":"talk","agent":"refunds","method":"POST","host":"pay.example.com","port":80,"path":"/payments","rule":"payments","policy":"1622f6a49a0d6f6baed0ff61639eeb9e39b15522ca02f6a5076e25283b145163","charges":{"spent":0},"outcome":"answered","status":200,"upstream_us":2669,"prev":"c2963ac3"}\n	holdshort/a51f5dd8373a4b02\n295\nQOeEQXMBZAGZG/uAx+dCEVJfL0iwRTih+9a3ih8wKE4=\n\n— holdshort/a51f5dd8373a4b02 g0XctFUOW6fEnfeRPeM2ckda1XxWrsw3aOCiT6GfAPSeO9kt621Oh2jeQ0Ci7z3Hnt5yIQKet7kmI6ENYpyVwzMmLwU=\n
1	295	{"seq":295,"time":"2026-12-26T05:09:20.022778Z","event":"halt","agent":"faq","why":"A drill.","prev":"2608cc08"}\n	holdshort/a51f5dd8373a4b02\n296\njm5E5KMlaJN7gpUizMzBWDCeZrIB9yic38zSZFR9Di0=\n\n— holdshort/a51f5dd8373a4b02 g0XctN9okbohAUSHobWFjIOWFbXsHBZqyRaa36+3xPT2Z8iVkH0q/j7ccFU35B/RQij0L65lKXmalVd3IRNCFmIyzQk=\n
\.


--
-- Data for Name: tree_nodes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.tree_nodes (log, level, "position", hash) FROM stdin;
1	8	0	\\x63a11dfb52340df28e5163f25f7c20885703baf00322bba1627e7a62d1429dea
\.


--
-- Name: logs_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.logs_id_seq', 1, true);


--
-- Name: _sqlx_migrations _sqlx_migrations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);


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
-- Name: kept_records kept_records_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.kept_records
    ADD CONSTRAINT kept_records_pkey PRIMARY KEY (log, seq);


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
-- PostgreSQL database dump complete
--


