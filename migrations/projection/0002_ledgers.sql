-- Facts, and the ledgers that index them. A ledger row carries its chapter's story `position`, so the
-- state as of any chapter is a query. Where a ledger has `until`, a row matters at position P only
-- if position <= P < until, which keeps the cost of the present independent of the past.

CREATE TABLE entities (
    id   INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    key  TEXT NOT NULL
) STRICT;
CREATE INDEX entities_by_name ON entities (kind, key, name);
CREATE INDEX entities_by_kind ON entities (kind, id, name, key);

-- Earlier wordings of a secret, which old outlines and the log may still contain.
CREATE TABLE former_wordings (
    secret INTEGER NOT NULL,
    name   TEXT NOT NULL,
    PRIMARY KEY (secret, name)
) STRICT, WITHOUT ROWID;

-- Every secret that was ever declared hidden. The history may still mention a retracted one.
CREATE TABLE once_hidden (
    secret    INTEGER PRIMARY KEY,
    name      TEXT NOT NULL,
    tells     TEXT NOT NULL,
    reveal_at INTEGER
) STRICT;

CREATE TABLE facts (
    id      INTEGER PRIMARY KEY,
    chapter INTEGER NOT NULL,
    -- Set only for a kind that has no ledger.
    kind    TEXT,
    -- The number of the chapter that the fact plans for.
    due     INTEGER,
    body    TEXT NOT NULL
) STRICT;
CREATE INDEX facts_by_chapter ON facts (chapter);
CREATE INDEX facts_by_kind ON facts (kind) WHERE kind IS NOT NULL;

-- Every other name of a character or term, whenever in the story it is gained.
CREATE TABLE aliases (
    fact     INTEGER NOT NULL,
    key      TEXT NOT NULL,
    kind     TEXT NOT NULL,
    entity   INTEGER NOT NULL,
    alias    TEXT NOT NULL,
    PRIMARY KEY (fact, key)
) STRICT, WITHOUT ROWID;
CREATE INDEX aliases_by_entity ON aliases (entity);
CREATE INDEX aliases_by_name ON aliases (kind, key, entity, alias);

CREATE TABLE characters (
    fact     INTEGER PRIMARY KEY,
    position INTEGER NOT NULL,
    until    INTEGER NOT NULL DEFAULT 0,
    subject  INTEGER NOT NULL,
    -- The field or list entry; a later chapter's row for the same slot supersedes this one.
    slot     TEXT NOT NULL,
    is_loss  INTEGER NOT NULL,
    -- The gain of a unique item, which ends everybody else's hold on it.
    takes    INTEGER NOT NULL,
    -- A status other than active.
    absent   INTEGER NOT NULL,
    is_major INTEGER NOT NULL,
    -- For a gain that prose is searched for: an alias, an excluded phrase or a unique item.
    list     TEXT,
    entry    TEXT
) STRICT;
CREATE INDEX characters_current ON characters (subject, until, position);
CREATE INDEX characters_by_slot ON characters (slot, subject, position);
CREATE INDEX characters_changing ON characters (subject, position) WHERE slot != 'appears';
CREATE INDEX characters_taking ON characters (slot, position) WHERE takes;
CREATE INDEX characters_holding ON characters (until, position, slot, subject) WHERE slot GLOB 'items *' AND NOT is_loss;
CREATE INDEX characters_appearing ON characters (position, until, subject) WHERE slot = 'appears';
CREATE INDEX characters_major ON characters (until, position, subject) WHERE is_major;
CREATE INDEX characters_named ON characters (list, until, position, entry, subject) WHERE list IS NOT NULL;
CREATE INDEX characters_absent ON characters (position, until, subject) WHERE absent;

CREATE TABLE foreshadowing (
    fact     INTEGER PRIMARY KEY,
    position INTEGER NOT NULL,
    -- Where the debt is first paid or dropped.
    until    INTEGER NOT NULL DEFAULT 0,
    debt     INTEGER NOT NULL,
    event    TEXT NOT NULL CHECK (event IN ('planted', 'hinted', 'closed')),
    due      INTEGER,
    is_suspense INTEGER NOT NULL,
    layer    TEXT,
    aware    INTEGER,
    is_paid  INTEGER NOT NULL,
    -- The debt's first planting, of which each has one.
    opens    INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX foreshadowing_by_debt ON foreshadowing (debt, position);
CREATE INDEX foreshadowing_questions ON foreshadowing (until, position, debt) WHERE is_suspense;
CREATE INDEX foreshadowing_by_layer ON foreshadowing (layer, position) WHERE layer IS NOT NULL;
CREATE INDEX foreshadowing_paid ON foreshadowing (position) WHERE is_paid;
CREATE INDEX foreshadowing_open ON foreshadowing (until, position, debt, due) WHERE event = 'planted';
CREATE INDEX foreshadowing_opened ON foreshadowing (until, position) WHERE opens;

CREATE TABLE pacing (
    chapter  INTEGER NOT NULL,
    strand   TEXT NOT NULL,
    position INTEGER NOT NULL,
    PRIMARY KEY (chapter, strand)
) STRICT, WITHOUT ROWID;
CREATE INDEX pacing_by_strand ON pacing (strand, position);

CREATE TABLE secrets (
    fact     INTEGER PRIMARY KEY,
    position INTEGER NOT NULL,
    secret   INTEGER NOT NULL,
    hidden   INTEGER NOT NULL,
    tells    TEXT NOT NULL,
    reveal_at INTEGER
) STRICT;
CREATE INDEX secrets_by_secret ON secrets (secret, position);
CREATE INDEX secrets_dated ON secrets (reveal_at) WHERE reveal_at IS NOT NULL;
CREATE INDEX secrets_hidden ON secrets (secret) WHERE hidden;

CREATE TABLE knowledge (
    fact     INTEGER PRIMARY KEY,
    position INTEGER NOT NULL,
    who      INTEGER NOT NULL,
    secret   INTEGER NOT NULL,
    -- 1 or 0 if the row leaves the person knowing or not knowing; NULL for a use.
    knows    INTEGER
) STRICT;
CREATE INDEX knowledge_by_secret ON knowledge (secret, position) WHERE knows IS NOT NULL;
CREATE INDEX knowledge_by_person ON knowledge (who, knows, position);

CREATE TABLE timeline (
    fact      INTEGER PRIMARY KEY,
    position  INTEGER NOT NULL,
    day       INTEGER,
    flashback INTEGER NOT NULL
) STRICT;
CREATE INDEX timeline_by_position ON timeline (position);

CREATE TABLE terms (
    fact     INTEGER PRIMARY KEY,
    position INTEGER NOT NULL,
    term     INTEGER NOT NULL,
    is_place INTEGER NOT NULL
) STRICT;
CREATE INDEX terms_by_term ON terms (term, position);

CREATE TABLE world (
    fact     INTEGER PRIMARY KEY,
    position INTEGER NOT NULL,
    list     TEXT NOT NULL,
    entry    TEXT NOT NULL,
    name     TEXT NOT NULL
) STRICT;
CREATE INDEX world_by_entry ON world (list, entry, position);
CREATE INDEX world_by_position ON world (position);

CREATE TABLE quantities (
    fact       INTEGER PRIMARY KEY,
    position   INTEGER NOT NULL,
    -- The next chapter that states a balance, after which this row no longer counts.
    until      INTEGER NOT NULL DEFAULT 0,
    -- The owner, or 0 for nobody in particular.
    subject    INTEGER NOT NULL,
    slot       TEXT NOT NULL,
    is_balance INTEGER NOT NULL,
    change     REAL NOT NULL
) STRICT;
CREATE INDEX quantities_current ON quantities (subject, until, position);
CREATE INDEX quantities_by_slot ON quantities (subject, slot, position, change);
CREATE INDEX quantities_balances ON quantities (subject, slot, position) WHERE is_balance;
