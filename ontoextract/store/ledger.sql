-- The ledger, format 1.
-- Times are ISO 8601 in UTC. A path is an IRI without the base. RDF is Turtle in which our own IRIs are relative.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE domains (
    name TEXT PRIMARY KEY,
    reference TEXT NOT NULL  -- a shipped domain's name, or an absolute path
) WITHOUT ROWID;

-- What was read ---------------------------------------------------------------------------------------------------

CREATE TABLE pages (
    digest TEXT PRIMARY KEY,  -- SHA-256 of the bytes
    media_type TEXT NOT NULL,
    charset TEXT,
    content BLOB  -- zlib; NULL where the page is not kept
);

CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    origin TEXT NOT NULL UNIQUE,  -- its file or URL, and its place in a mailbox or archive
    given TEXT NOT NULL,          -- as the user wrote it
    path TEXT,
    member TEXT,
    url TEXT,                     -- where it was fetched, or where the user says that it is from
    page TEXT REFERENCES pages,   -- the last bytes that could be read
    retrieved TEXT,
    state TEXT NOT NULL,          -- 'read' or 'failed'
    cause TEXT,                   -- of the failure
    checked TEXT NOT NULL         -- the last attempt
);
CREATE INDEX sources_by_page ON sources (page);
CREATE INDEX sources_by_given ON sources (given);

-- One source as one domain read it. Each row is one named graph.
CREATE TABLE readings (
    id INTEGER PRIMARY KEY,
    graph TEXT NOT NULL UNIQUE,
    source INTEGER NOT NULL REFERENCES sources,
    domain TEXT NOT NULL REFERENCES domains,
    page TEXT NOT NULL REFERENCES pages,
    knowledge TEXT NOT NULL,  -- a fingerprint of the release and of the domain's Turtle
    address TEXT,             -- the public one
    kind TEXT NOT NULL,       -- an IRI
    language TEXT NOT NULL,
    dated TEXT NOT NULL,      -- when the page said this
    read TEXT NOT NULL,
    retired TEXT,             -- set where the claims are kept although the source has moved on
    problems TEXT NOT NULL,   -- JSON
    claims BLOB NOT NULL      -- RDF, zlib
);
CREATE UNIQUE INDEX current_readings ON readings (source, domain) WHERE retired IS NULL;
CREATE INDEX readings_by_page ON readings (page);

-- What the gate kept out of a reading, or out of a merged entity.
CREATE TABLE withheld (
    reading INTEGER REFERENCES readings ON DELETE CASCADE,
    entity TEXT REFERENCES iris,
    subject TEXT NOT NULL,  -- these three are RDF terms
    property TEXT NOT NULL,
    value TEXT NOT NULL,
    quote TEXT,
    start INTEGER,
    end INTEGER,
    extractor TEXT,
    confidence REAL,
    component TEXT NOT NULL,  -- the IRI of the SHACL constraint component
    message TEXT NOT NULL
);
CREATE INDEX withheld_by_reading ON withheld (reading);
CREATE INDEX withheld_by_entity ON withheld (entity);

-- What it is about ------------------------------------------------------------------------------------------------

-- Every IRI ever minted. No row is deleted, so none is used twice.
CREATE TABLE iris (
    path TEXT PRIMARY KEY,
    domain TEXT NOT NULL REFERENCES domains,
    scope TEXT NOT NULL,  -- 'record', 'shared', or '/' and the path of the record of which it is a part
    key TEXT NOT NULL,    -- a digest, by which it is found again in its scope
    minted TEXT NOT NULL,
    redirect TEXT REFERENCES iris
) WITHOUT ROWID;
CREATE INDEX iris_by_key ON iris (scope, key);
CREATE INDEX iris_by_redirect ON iris (redirect) WHERE redirect IS NOT NULL;

-- The records of each reading, and the entities that they describe.
CREATE TABLE members (
    id INTEGER PRIMARY KEY,
    reading INTEGER NOT NULL REFERENCES readings ON DELETE CASCADE,
    node TEXT NOT NULL,
    entity TEXT REFERENCES iris,  -- NULL where the record stays a claim
    UNIQUE (reading, node)
);
CREATE INDEX members_by_entity ON members (entity);

CREATE TABLE keys (
    key TEXT NOT NULL,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    PRIMARY KEY (key, member)
) WITHOUT ROWID;
CREATE INDEX keys_by_member ON keys (member);

-- How each record would describe a node that it shares with others. The fullest is published.
CREATE TABLE mentions (
    entity TEXT NOT NULL REFERENCES iris,
    shared TEXT NOT NULL REFERENCES iris,
    size INTEGER NOT NULL,
    description TEXT NOT NULL,  -- RDF
    PRIMARY KEY (entity, shared)
) WITHOUT ROWID;
CREATE INDEX mentions_by_rank ON mentions (shared, size, description);

-- The default graph: each record with its parts, and each shared node.
CREATE TABLE entities (
    path TEXT PRIMARY KEY REFERENCES iris,
    description BLOB NOT NULL  -- RDF, zlib
);

-- How it changed --------------------------------------------------------------------------------------------------

CREATE TABLE corrections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    made TEXT NOT NULL,
    action TEXT NOT NULL,
    subject TEXT NOT NULL,  -- these three are RDF terms
    property TEXT,
    value TEXT,
    note TEXT,
    undone TEXT
);
CREATE INDEX corrections_by_subject ON corrections (subject);

-- Digests of what must not come back.
CREATE TABLE forgotten (digest TEXT PRIMARY KEY, what TEXT NOT NULL, forgotten TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE history (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    changed TEXT NOT NULL,
    entity TEXT NOT NULL REFERENCES iris,
    subject TEXT NOT NULL,  -- these four are RDF terms
    property TEXT NOT NULL,
    old TEXT,
    new TEXT,
    quote TEXT,             -- for the new value
    source INTEGER REFERENCES sources,  -- whose reading set off the change
    correction INTEGER REFERENCES corrections
);
CREATE INDEX history_by_entity ON history (entity);
CREATE INDEX history_by_time ON history (changed);

-- What the graph has yet to catch up with. Entries go once a snapshot holds them.
CREATE TABLE journal (
    entry INTEGER PRIMARY KEY AUTOINCREMENT,
    graph TEXT,
    entity TEXT,
    replaced BLOB  -- the entity's description before: RDF, zlib
);
