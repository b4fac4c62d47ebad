-- The book's texts and structure. Everything here is replayed from the chain, except the last four tables.

CREATE TABLE book (
    id          INTEGER PRIMARY KEY CHECK (id = 1),
    meta        TEXT,
    baseline    TEXT,
    -- Ids are never used twice, whatever is removed.
    last_chapter INTEGER NOT NULL DEFAULT -1,
    last_entity INTEGER NOT NULL DEFAULT 0,
    last_fact   INTEGER NOT NULL DEFAULT 0,
    last_memory INTEGER NOT NULL DEFAULT 0,
    -- The last entry that changed a name.
    renamed     INTEGER NOT NULL DEFAULT 0,
    -- Kept by the trigger below, so that the status line costs the same in a book of any length.
    chapters    INTEGER NOT NULL DEFAULT 0,
    length      INTEGER NOT NULL DEFAULT 0,
    bare_length INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO book (id) VALUES (1);

CREATE TABLE entries (
    seq       INTEGER PRIMARY KEY,
    hash      TEXT NOT NULL,
    request   TEXT,
    at        TEXT NOT NULL,
    author    TEXT NOT NULL,
    operation TEXT NOT NULL,
    detail    TEXT,
    restores  INTEGER,
    -- The first few documents that it changed, and how many there were.
    documents TEXT NOT NULL,
    touched   INTEGER NOT NULL,
    -- The book's length after it, counted both ways.
    length      INTEGER NOT NULL,
    bare_length INTEGER NOT NULL,
    -- What each thing that it changed was before, which is all that undo needs.
    priors    TEXT NOT NULL
) STRICT;
CREATE INDEX entries_by_request ON entries (request) WHERE request IS NOT NULL;

-- Each entry's changes, with digests in place of texts. A damaged chain is repaired from these.
CREATE TABLE change_backups (
    seq     INTEGER PRIMARY KEY,
    changes TEXT NOT NULL
) STRICT;

CREATE TABLE chapters (
    id          INTEGER PRIMARY KEY,
    position    INTEGER NOT NULL,
    number      INTEGER,
    label       TEXT,
    label_key   TEXT,
    -- 0 while the chapter has only an outline or a draft.
    revision    INTEGER NOT NULL DEFAULT 0,
    head        TEXT NOT NULL DEFAULT '{}',
    length      INTEGER NOT NULL DEFAULT 0,
    bare_length INTEGER NOT NULL DEFAULT 0,
    seq         INTEGER NOT NULL DEFAULT 0,
    locked      INTEGER NOT NULL DEFAULT 0,
    pending     INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX chapters_by_position ON chapters (position);
CREATE INDEX chapters_by_number ON chapters (number);
CREATE INDEX chapters_by_label ON chapters (label_key) WHERE label_key IS NOT NULL;
CREATE INDEX chapters_written ON chapters (position) WHERE revision > 0;
CREATE INDEX chapters_unwritten ON chapters (position) WHERE revision = 0;
CREATE INDEX chapters_locked ON chapters (id) WHERE locked;
CREATE INDEX chapters_pending ON chapters (position) WHERE pending;
CREATE INDEX chapters_by_seq ON chapters (seq, position);

-- The last names of deleted chapters, so that their revisions can still be found.
CREATE TABLE former_chapters (
    id        INTEGER PRIMARY KEY,
    number    INTEGER,
    label     TEXT,
    label_key TEXT
) STRICT;

CREATE TRIGGER totals AFTER UPDATE OF revision, number, length, bare_length ON chapters BEGIN
    UPDATE book SET
        chapters = chapters + (new.revision > 0 AND ifnull(new.number, 0) > 0)
                            - (old.revision > 0 AND ifnull(old.number, 0) > 0),
        length = length + new.length - old.length,
        bare_length = bare_length + new.bare_length - old.bare_length;
END;

CREATE TABLE documents (
    key      TEXT PRIMARY KEY,
    kind     TEXT NOT NULL,
    revision INTEGER NOT NULL,
    origin   TEXT NOT NULL,
    title    TEXT,
    digest   TEXT NOT NULL,
    seq      INTEGER NOT NULL,
    chapter  INTEGER
) STRICT;
CREATE INDEX documents_by_kind ON documents (kind, seq);
CREATE INDEX documents_by_origin ON documents (origin);

-- Every text that was ever recorded, once.
CREATE TABLE texts (
    digest TEXT PRIMARY KEY,
    text   TEXT NOT NULL
) STRICT;

-- Every revision of every document. A chapter's may change only its facts, and keep the text.
CREATE TABLE revisions (
    key      TEXT NOT NULL,
    seq      INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    origin   TEXT NOT NULL,
    digest   TEXT,
    PRIMARY KEY (key, seq)
) STRICT, WITHOUT ROWID;

-- Hashes of a few clauses of each chapter, for finding the source of a reused passage.
CREATE TABLE landmarks (
    hash    INTEGER NOT NULL,
    chapter INTEGER NOT NULL,
    PRIMARY KEY (hash, chapter)
) STRICT, WITHOUT ROWID;

CREATE TABLE divisions (
    tier   TEXT NOT NULL,
    number INTEGER NOT NULL,
    body   TEXT NOT NULL,
    PRIMARY KEY (tier, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE waivers (
    chapter      INTEGER NOT NULL,
    finding      TEXT NOT NULL,
    until_number INTEGER,
    body         TEXT NOT NULL,
    PRIMARY KEY (chapter, finding)
) STRICT, WITHOUT ROWID;
CREATE INDEX waivers_with_range ON waivers (until_number) WHERE until_number IS NOT NULL;

CREATE TABLE open_findings (
    chapter INTEGER NOT NULL,
    finding TEXT NOT NULL,
    body    TEXT NOT NULL,
    PRIMARY KEY (chapter, finding)
) STRICT, WITHOUT ROWID;

-- Approvals, verdicts, skipped steps, milestones and queued work.
CREATE TABLE workflow_events (
    key  TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    body TEXT NOT NULL
) STRICT;
CREATE INDEX workflow_events_by_kind ON workflow_events (kind);

CREATE TABLE memories (
    id   INTEGER PRIMARY KEY,
    body TEXT NOT NULL
) STRICT;

-- Every searchable text, past or present, with the first record of the entry that last changed it.
-- The search index reads only those that changed since it last caught up.
CREATE TABLE sources (
    key TEXT PRIMARY KEY,
    seq INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX sources_by_seq ON sources (seq);

-- The searchable text of each person's card at the end of the book, so that opening the search index
-- folds no card. It is NULL from a change of the card until the end of the entry, or of the replay.
CREATE TABLE card_texts (
    character INTEGER PRIMARY KEY,
    text      TEXT
) STRICT;
CREATE INDEX card_texts_outdated ON card_texts (character) WHERE text IS NULL;

-- The sizes and times of the chain's files when this cache last agreed with them.
CREATE TABLE local (
    id    INTEGER PRIMARY KEY CHECK (id = 1),
    stamp TEXT NOT NULL
) STRICT;

-- What was last written to, or found in, each Markdown file. Paths are relative to the book.
CREATE TABLE files (
    key    TEXT PRIMARY KEY,
    path   TEXT NOT NULL,
    digest TEXT NOT NULL,
    stamp  TEXT
) STRICT, WITHOUT ROWID;
CREATE INDEX files_by_path ON files (path);

-- The stamp of each folder when it was last looked into, and of each file that could not be adopted.
CREATE TABLE watched (
    path  TEXT PRIMARY KEY,
    stamp TEXT
) STRICT, WITHOUT ROWID;

-- Changes with any character's name or alias, so that a process can keep them in memory. It is
-- random, because a count would come round again after a transaction is dropped.
CREATE TABLE names_version (
    id      INTEGER PRIMARY KEY CHECK (id = 1),
    version INTEGER NOT NULL
) STRICT;
INSERT INTO names_version VALUES (1, random());
