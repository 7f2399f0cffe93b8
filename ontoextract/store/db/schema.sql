-- The ledger's tables in the current store format. A change here needs a step in migrations.py.
-- Times are ISO 8601 in UTC. A path is an IRI without the base. RDF is Turtle in which our own IRIs are relative.
-- codecs.py defines the JSON in each column.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE domains (
    name TEXT PRIMARY KEY,
    reference TEXT NOT NULL  -- a shipped domain's name, or an absolute path
) WITHOUT ROWID;

-- Sources and what was read in them ---------------------------------------------------------------------------------

CREATE TABLE pages (
    digest TEXT PRIMARY KEY,  -- SHA-256 of the bytes; then '+' and a digest, if it is rendered or has style sheets
    media_type TEXT NOT NULL,
    charset TEXT,
    content BLOB,  -- zlib; NULL where the page is not kept, as when it names someone who is forgotten
    is_rendered INTEGER NOT NULL DEFAULT 0  -- whether the bytes are what a browser made of the page
);

CREATE TABLE style_sheets (digest TEXT PRIMARY KEY, text BLOB NOT NULL);  -- zlib; shared by the pages of a site

CREATE TABLE page_sheets (
    page TEXT NOT NULL REFERENCES pages ON DELETE CASCADE,
    position INTEGER NOT NULL,
    reference TEXT NOT NULL,  -- as the page writes it
    sheet TEXT NOT NULL REFERENCES style_sheets,
    PRIMARY KEY (page, position)
) WITHOUT ROWID;
CREATE INDEX page_sheets_by_sheet ON page_sheets (sheet);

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
    cause TEXT,                   -- of the failure; or 'truncated', if only the start of a capture was read
    checked TEXT NOT NULL,        -- the last attempt
    script_need TEXT,             -- 'page', 'dates' or 'menu', if its last bytes lack what comes by JavaScript
    reached TEXT                  -- the last attempt that succeeded
);
CREATE INDEX sources_by_page ON sources (page);
CREATE INDEX sources_by_given ON sources (given);

-- One source as one domain read it, or one record that was entered by hand. Each row is one named graph.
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
    seen TEXT NOT NULL,       -- when these bytes were first read
    retired TEXT,             -- when the source changed to another subject; the claims are kept
    succeeded TEXT,           -- when it changed to this subject
    passed_over TEXT,         -- the digest of later bytes that gave no record, and so replaced nothing
    whereabouts TEXT NOT NULL,  -- JSON: the page's locations, and its links within its site
    problems TEXT NOT NULL,   -- JSON
    claims BLOB NOT NULL,     -- see claims_codec.py
    text BLOB                 -- the page's text, with mail addresses masked: JSON, zlib; NULL where it is not kept
);
CREATE UNIQUE INDEX current_readings ON readings (source, domain) WHERE retired IS NULL;
CREATE INDEX readings_by_page ON readings (page);

-- The facts that validation kept out of a reading, or out of a merged entity.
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

-- The crawler -------------------------------------------------------------------------------------------------------

-- The last response of each URL that was fetched.
CREATE TABLE addresses (
    url TEXT PRIMARY KEY,
    state TEXT NOT NULL,  -- 'read', 'index' (a sitemap, a feed or search results), 'moved', 'moved temporarily',
                          -- 'failed' or 'refused'
    detail TEXT,          -- where it moved to, or the cause
    etag TEXT,
    modified TEXT,
    checked TEXT NOT NULL
) WITHOUT ROWID;

-- The frontier: the URLs that each agent has fetched or is to fetch.
CREATE TABLE leads (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL,
    agent TEXT NOT NULL,  -- a domain's name
    host TEXT NOT NULL,
    role TEXT NOT NULL,   -- 'page', 'list' or 'search'
    tier INTEGER NOT NULL,
    score REAL NOT NULL,
    depth INTEGER NOT NULL,  -- 0 where the user gave it
    hints TEXT NOT NULL,     -- JSON: what the agent that passed it on knew
    state TEXT NOT NULL,     -- 'waiting', 'held', 'postponed' or 'done'
    UNIQUE (url, agent)
);
CREATE INDEX leads_by_priority ON leads (state, tier, score DESC, depth);

-- The pages of the sites on a watch list.
CREATE TABLE watched_pages (
    site TEXT NOT NULL,      -- the key of its entry on the list
    url TEXT NOT NULL,
    role TEXT NOT NULL,      -- 'home', 'listed', 'candidate', 'edition' or 'linked'
    root TEXT NOT NULL,      -- the URL from which a linked page was reached; for any other, its own
    depth INTEGER NOT NULL,
    score REAL NOT NULL,     -- of the best link to it; for a candidate, the year that is expected there
    target TEXT,             -- where its redirects ended when it was last read
    followed TEXT,           -- the digest of the version that was read then
    tried TEXT,              -- the last visit
    read TEXT,               -- the last visit that did not fail
    PRIMARY KEY (site, url)
) WITHOUT ROWID;

-- Entities ----------------------------------------------------------------------------------------------------------

-- Every IRI ever minted, but for those that are forgotten. None is used twice.
CREATE TABLE iris (
    path TEXT PRIMARY KEY,
    domain TEXT NOT NULL REFERENCES domains,
    scope TEXT NOT NULL,  -- 'record', 'shared', or '/' and the path of the record of which it is a part
    key TEXT NOT NULL,    -- a digest, by which it is found again in its scope; empty once it has moved for good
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
    founds INTEGER NOT NULL,      -- 0 where it only adds to an entity
    profile TEXT NOT NULL,        -- JSON: its classes, and the values by which it is matched
    ages TEXT NOT NULL,           -- JSON: the values that are older than the reading, or were seen to change
    entity TEXT REFERENCES iris,  -- NULL where the record stays a claim
    home TEXT REFERENCES iris,    -- the IRI that was minted for it, which it takes back after a split
    placement TEXT                -- JSON: how it reads in its site; NULL where it reads as it would alone
);
CREATE INDEX members_by_reading ON members (reading);
CREATE INDEX members_by_entity ON members (entity);

-- The blocking keys under which other members find a member.
CREATE TABLE keys (
    key TEXT NOT NULL,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    PRIMARY KEY (key, member)
) WITHOUT ROWID;
CREATE INDEX keys_by_member ON keys (member);

-- What the members of a large entity say, so that a merge need not load those that only repeat others. It is a cache.
CREATE TABLE wordings (
    member INTEGER PRIMARY KEY REFERENCES members ON DELETE CASCADE,
    knowledge TEXT NOT NULL,  -- a fingerprint of the domain's Turtle
    digests TEXT NOT NULL     -- one for each passage, with spaces between
);
CREATE TRIGGER member_changed AFTER UPDATE OF profile, ages, placement ON members BEGIN
    DELETE FROM wordings WHERE member = new.id;
END;
CREATE TRIGGER claims_changed AFTER UPDATE OF claims ON readings BEGIN
    DELETE FROM wordings WHERE member IN (SELECT id FROM members WHERE reading = new.id);
END;

-- Pages that are stored, but whose records are yet to be merged. That is done before each snapshot.
CREATE TABLE backlog (
    domain TEXT NOT NULL REFERENCES domains,
    source INTEGER NOT NULL REFERENCES sources,
    members TEXT NOT NULL,  -- JSON: those to group again
    entities TEXT NOT NULL  -- JSON: those to describe again
);

-- How each record would describe a node that it shares with others. The fullest is published.
CREATE TABLE mentions (
    entity TEXT NOT NULL REFERENCES iris,
    slot TEXT NOT NULL,                    -- the node's key within the record
    own TEXT NOT NULL REFERENCES iris,     -- the IRI of its key
    shared TEXT NOT NULL REFERENCES iris,  -- where that redirects
    size INTEGER NOT NULL,
    description TEXT NOT NULL,  -- RDF
    PRIMARY KEY (entity, slot)
) WITHOUT ROWID;
CREATE INDEX mentions_by_rank ON mentions (shared, size);
CREATE INDEX mentions_by_own ON mentions (own);

-- The names of shared nodes that may be variants of each other.
CREATE TABLE variants (
    path TEXT NOT NULL REFERENCES iris ON DELETE CASCADE,
    block TEXT NOT NULL,    -- a blocking key
    names TEXT NOT NULL,    -- JSON: the values that are compared
    cluster TEXT NOT NULL,  -- the oldest variant of the same thing
    PRIMARY KEY (path, block)
) WITHOUT ROWID;
CREATE INDEX variants_by_block ON variants (block);
CREATE INDEX variants_by_cluster ON variants (cluster);

-- The entries of linked catalogues, under each of their blocking keys.
CREATE TABLE catalog_entries (
    correction INTEGER NOT NULL REFERENCES corrections ON DELETE CASCADE,
    block TEXT NOT NULL,
    names TEXT NOT NULL,       -- JSON
    description TEXT NOT NULL  -- RDF
);
CREATE INDEX catalog_entries_by_block ON catalog_entries (block);
CREATE INDEX catalog_entries_by_correction ON catalog_entries (correction);

-- The default graph: each record with its parts, and each shared node.
CREATE TABLE entities (
    path TEXT PRIMARY KEY REFERENCES iris,
    description BLOB NOT NULL,  -- RDF, zlib
    summary BLOB,               -- a record's values as history shows them: JSON, zlib
    evidence BLOB               -- what the merge chose to cite for a record's values: JSON, zlib
);

-- Curation ----------------------------------------------------------------------------------------------------------

CREATE TABLE corrections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    made TEXT NOT NULL,
    action TEXT NOT NULL,  -- 'add', 'set', 'remove', 'drop', 'check', 'merge', 'split', 'link' or 'list'
    domain TEXT NOT NULL REFERENCES domains,
    subject TEXT REFERENCES iris,
    said TEXT NOT NULL,    -- as it was given
    note TEXT,
    claims BLOB,           -- the values that it sets, published as the graph correction/<id>: RDF, zlib
    removes BLOB,          -- those that it takes out: RDF, zlib
    undone TEXT,
    pages_said TEXT        -- JSON: the value that the pages then gave for each field that it sets or removes
);
CREATE INDEX corrections_by_subject ON corrections (subject);

-- The corrections that stand for an entry of a corrections file, and go when it does.
CREATE TABLE filed_corrections (
    correction INTEGER PRIMARY KEY REFERENCES corrections ON DELETE CASCADE,
    entry TEXT NOT NULL,  -- the entry's heading, normalised
    digest TEXT NOT NULL  -- of what the entry said when the store was last in line with it
);

-- The entities in which a shared node's key stands for another node, because of a split.
CREATE TABLE splits (
    entity TEXT NOT NULL REFERENCES iris ON DELETE CASCADE,
    key TEXT NOT NULL,
    correction INTEGER NOT NULL REFERENCES corrections ON DELETE CASCADE,
    PRIMARY KEY (entity, key, correction)
) WITHOUT ROWID;

-- Must-link and cannot-link constraints: the members that a merge keeps together, or that a split keeps apart.
CREATE TABLE pins (
    correction INTEGER NOT NULL REFERENCES corrections ON DELETE CASCADE,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    side INTEGER NOT NULL,
    PRIMARY KEY (correction, member)
) WITHOUT ROWID;
CREATE INDEX pins_by_member ON pins (member);

-- Shared nodes that have an identifier in common are one. Those of a merge are not published.
CREATE TABLE links (
    path TEXT NOT NULL REFERENCES iris,
    identifier TEXT NOT NULL,
    authority TEXT,
    correction INTEGER NOT NULL REFERENCES corrections ON DELETE CASCADE,
    PRIMARY KEY (path, identifier)
) WITHOUT ROWID;
CREATE INDEX links_by_identifier ON links (identifier);

-- Each spelling of a node that has a rec:namedBy. The last four columns are derived from all spellings together.
CREATE TABLE spellings (
    path TEXT PRIMARY KEY REFERENCES iris ON DELETE CASCADE,
    class TEXT NOT NULL,
    text TEXT NOT NULL,  -- as written; empty once no entity mentions it
    given_country TEXT NOT NULL,
    match TEXT,          -- JSON: what the register says; NULL until it is asked
    cluster TEXT NOT NULL DEFAULT '',  -- equal for the spellings of one thing; empty where there is no other
    name TEXT NOT NULL,
    country TEXT NOT NULL,
    identifier TEXT NOT NULL DEFAULT ''
) WITHOUT ROWID;
CREATE INDEX spellings_by_cluster ON spellings (cluster);

-- The registers that `link` was given, such as ROR's dump.
CREATE TABLE registers (
    authority TEXT PRIMARY KEY,
    correction INTEGER NOT NULL REFERENCES corrections ON DELETE CASCADE,
    digest TEXT NOT NULL,      -- of its records
    fingerprint TEXT NOT NULL  -- of the words with which its keys were made
) WITHOUT ROWID;

CREATE TABLE register_records (
    id INTEGER PRIMARY KEY,
    authority TEXT NOT NULL REFERENCES registers ON DELETE CASCADE,
    record TEXT NOT NULL  -- JSON
);

CREATE TABLE register_keys (
    authority TEXT NOT NULL REFERENCES registers ON DELETE CASCADE,
    key TEXT NOT NULL,
    number INTEGER NOT NULL,  -- the record's id
    PRIMARY KEY (authority, key, number)
) WITHOUT ROWID;

-- Saved searches, each published as the graph search/<id>.
CREATE TABLE searches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    request TEXT NOT NULL UNIQUE,  -- JSON: the phrase and its options
    saved TEXT NOT NULL,
    passages INTEGER NOT NULL,
    claims BLOB NOT NULL           -- RDF, zlib
);

-- Salted digests of what must not come back.
CREATE TABLE forgotten (
    digest TEXT PRIMARY KEY,
    what TEXT NOT NULL,  -- 'source', 'iri', 'name', or 'request' for an argument of `forget`
    words INTEGER        -- of a name
) WITHOUT ROWID;
CREATE INDEX forgotten_names ON forgotten (words) WHERE words IS NOT NULL;

-- History -----------------------------------------------------------------------------------------------------------

-- What differs from one published snapshot to the next.
CREATE TABLE history (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    changed TEXT NOT NULL,
    entry INTEGER NOT NULL,  -- of the journal
    entity TEXT NOT NULL REFERENCES iris,
    subject TEXT NOT NULL,   -- the path of the entity, or of its part
    field TEXT,              -- NULL where the entity itself came or went
    old TEXT,
    new TEXT,
    quote TEXT,              -- for the new value
    source INTEGER REFERENCES sources ON DELETE CASCADE,
    correction INTEGER REFERENCES corrections ON DELETE CASCADE
);
CREATE INDEX history_by_entity ON history (entity, entry);
CREATE INDEX history_by_time ON history (changed);

-- When something changed, without the values. `forget` can therefore leave these rows, and their count never falls.
CREATE TABLE revisions (
    changed TEXT NOT NULL,
    entry INTEGER NOT NULL,  -- of the journal
    entity TEXT NOT NULL REFERENCES iris,
    subject TEXT NOT NULL,   -- the path of the entity, or of its part
    field TEXT,              -- NULL for a part, and where the entity itself came or went
    is_new INTEGER NOT NULL  -- whether the entity came
);
CREATE INDEX revisions_by_entity ON revisions (entity, entry);

-- What alerts have said. A row is written once its alert has been printed, and deleted when its condition ends.
CREATE TABLE told (
    topic TEXT NOT NULL,  -- the entry of the watch list
    name TEXT NOT NULL,
    subject TEXT REFERENCES iris ON DELETE CASCADE,
    state TEXT NOT NULL   -- the value that was last seen, as JSON; empty for a condition
);

-- An outbox of the changes that no snapshot includes yet. Entries are deleted once one does.
CREATE TABLE journal (
    entry INTEGER PRIMARY KEY AUTOINCREMENT,
    graph TEXT,
    entity TEXT,
    replaced BLOB,  -- the entity's description before
    summary BLOB    -- and its summary
);
CREATE INDEX journal_by_entity ON journal (entity) WHERE entity IS NOT NULL;

-- Every named graph, but for the readings, and for that of the sources' states, which is a setting.
CREATE VIEW graphs AS
    SELECT 'correction/' || id AS graph, claims FROM corrections WHERE claims IS NOT NULL AND undone IS NULL
    UNION ALL SELECT 'search/' || id, claims FROM searches;
