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
\.


--
-- Data for Name: attempts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.attempts (subject, host, receipt, attempt, expires, in_flight) FROM stdin;
\.


--
-- Data for Name: charges; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.charges (subject, expires, log, amount) FROM stdin;
\.


--
-- Data for Name: clearances; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.clearances (subject, id, clearance, forget_after, spend, log, token) FROM stdin;
\.


--
-- Data for Name: halts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.halts (agent, halt) FROM stdin;
null	{"agent":null,"who":"holdshort restore","why":"The database was restored from a backup.","since":1798688553000}
\.


--
-- Data for Name: holdshort_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.holdshort_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1		2026-12-31 03:42:31.981839+00	t	\\x4a071070df9952ff346127f0e7d8f2a980dbc23515c8e8b1a6cd1e9810938fff349e5b2281b6d66eda4f00f73c72fb8b	22279917
2		2026-12-31 03:42:31.981839+00	t	\\x4fa07a0ac558e85f9f83af837d9e5300935aa98ff670354973e27fb33e640bd6cb4192fdc49e83fbbda16de5cb67e1c6	1425968
3		2026-12-31 03:42:31.981839+00	t	\\x1af95d96f8592b31e6781ce2110511e913ccc5e6c811bd4fb4336172fd48c625e9c1abc8581c120852beb0a394a66360	3345703
4		2026-12-31 03:42:31.981839+00	t	\\xb0cb310a40a4116e07da466db714c637470ed45666c3c54173507be6761f3197f06c709de711fe5b2272da15bf76ad0b	1967997
5		2026-12-31 03:42:31.981839+00	t	\\x1d05fce70624bd3173082ce1910f148707f47bf5a3ec4daacf7b7513671f33b028fabc0d3867883958b2dd5330b4b601	3585029
6		2026-12-31 03:42:31.981839+00	t	\\xe2d5201cff9e4b17330b38cf34667c5d0ffc1fd114888a05f86d500ea17c697fe7f86ff2b3963186adf2e72f556769b6	1583173
\.


--
-- Data for Name: kept_records; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.kept_records (log, seq, term, record, needed_until) FROM stdin;
\.


--
-- Data for Name: label_key; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.label_key (secret) FROM stdin;
bd6afe36-5d31-418d-844b-35d96fcde150363a838a-4927-4890-be11-5071626cc31f
\.


--
-- Data for Name: labels; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.labels (subject, label, id, log, expires, entry, hashes) FROM stdin;
\.


--
-- Data for Name: last_restore; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.last_restore (id, "time") FROM stdin;
0	1798688553000
\.


--
-- Data for Name: logs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.logs (id, key, writer, size, heartbeat) FROM stdin;
1	holdshort/696dc16c04b00ab2+00951e9d+Ae1UfCapr4jA1WYhtr0IeGZoVIRSXt6knjmiG1c42npa	0	2	2026-12-31 03:42:32.093086+00
2	holdshort/741c76e9fce95c61+14035122+ASPX0bLpk2oGuU6WxdKndEyWlVUpSQjUmm/25Ak3Y4iS	3970597672665035793	1	2026-12-31 03:42:33.015271+00
\.


--
-- Data for Name: mentions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.mentions (term, log, first_seq) FROM stdin;
8233611650866832632	1	0
5309936096680420037	1	1
7725014174418410666	1	1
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
\.


--
-- Data for Name: pruned_leaves; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pruned_leaves (log, block, hashes) FROM stdin;
\.


--
-- Data for Name: questions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.questions (id, version, digest, slot, run, holder, expires, active, size, question, summary, content) FROM stdin;
\.


--
-- Data for Name: record_groups; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.record_groups (log, first_seq, records, checkpoint) FROM stdin;
1	0	{"seq":0,"time":"2026-12-31T03:42:32.078522Z","event":"policy","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","serial":2,"text_sha256":"6a1649bec8de3f5a615b7a69f307d22ce2efe37c6470ed098c0614216473c604","audience":"holdshort","guardrails":{"input":["3aFKHuDMxDZJYOKeY9mjog8Dpi8dSveAu5AGm6pjKJA"],"person":["ihV7WrnEH2Ue9DRksZwXWnMfyfAbeEy4vl3-WCpiNAA"],"treasury":["ihV7WrnEH2Ue9DRksZwXWnMfyfAbeEy4vl3-WCpiNAA"]},"operators":{"controller":{"role":"approver","keys":["cR4np7mkKhZrtXWoTnCeQ8YeB3lgtVBU34kSGVTFnZc"]},"deputy":{"role":"approver","keys":["kV_O-fqMVICnc4_w6VGBOegFZBbq57ILn7zJkZHwe9A"]}},"quorums":{"person":{"size":1},"treasury":{"approvers":["controller","deputy"],"size":2}},"version":"0.2.0"}\n	holdshort/696dc16c04b00ab2\n1\na/S6ecMM8XHQk+2P3BiHB2VQGYbFEzDDd2rg0RU+NXU=\n\n— holdshort/696dc16c04b00ab2 AJUenY9itWjjnd2UQUvXclt9ha2l2Yg9dINg2EItJc+da73u+D1ymUyC1rWHkfX2tEmf6m9z/nYAu3F5GgefeOYe+go=\n
1	1	{"seq":1,"time":"2026-12-31T03:42:32.092587Z","event":"clearance","id":"6b34c37677111caa9ece44957fcae09eb0d3affa91ee4c7716c04ff8f0f305bb","guardrail":"input","verdict":"allow","run":"earlier","policy":"7243aa2c446f64f85c77c56ffa2005a5e976c70f040b796ac0fe10143a5c4ed0","token":"eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJpbnB1dCIsImF1ZCI6ImhvbGRzaG9ydCIsImlhdCI6MTc5ODY4ODU1MSwiZXhwIjo0OTUyMjg4NTUxLCJqdGkiOiI0NDIyMGYwMjgyNTVlODQzMjNiM2Q4OGIiLCJ2ZXJkaWN0IjoiYWxsb3ciLCJydW4iOiJlYXJsaWVyIn0.yANC_eWx9pA_wJFrceb_PkBgpW4mTdCcrZ-ZNDKXv_h3CVQCk7ZMLGONGGk3ddxh7Xz4ue5Ljpip7ggfEdgSCA","prev":"6bf4ba79"}\n	holdshort/696dc16c04b00ab2\n2\ne1jNzKbMar6kXMzw7QRPq+GrIZjz4h6FRvVfZoYgub8=\n\n— holdshort/696dc16c04b00ab2 AJUenaYQgFmH4npgtxfcLx6E6FD2BIWWszNUD1+EQ81Z3w9h+rTftC2tyGDttxKYiSE9WghFweTeDQAUp//KSDTgdw0=\n
2	0	{"seq":0,"time":"2026-12-31T03:42:33.014732Z","event":"halt","who":"holdshort restore","why":"The database was restored from a backup."}\n	holdshort/741c76e9fce95c61\n1\nueDxiwnISeN54vm2vENLGHiLBRURyJY+8B/3NoaVuIM=\n\n— holdshort/741c76e9fce95c61 FANRIhvdrHsx5jeUtg6ZAa7xvRwPmaYR7yDnNm3wVhflUkEm81a5fbvtZ/jmizLVOSDvVHbS/Kmtz36KhYcZ9sf9bQs=\n
\.


--
-- Data for Name: tree_nodes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.tree_nodes (log, level, "position", hash) FROM stdin;
\.


--
-- Name: logs_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.logs_id_seq', 2, true);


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


