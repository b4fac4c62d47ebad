-- What the server reads in each chapter's current text. Both tables are rebuilt when the reader changes.

CREATE TABLE statements (
    chapter  INTEGER NOT NULL,
    -- Its order within the chapter.
    seq      INTEGER NOT NULL,
    position INTEGER NOT NULL,
    -- The subject's name key.
    subject  TEXT NOT NULL,
    topic    TEXT NOT NULL,
    key      TEXT NOT NULL,
    body     TEXT NOT NULL,
    -- Whether its value can be charted.
    is_figure INTEGER NOT NULL,
    PRIMARY KEY (chapter, seq)
) STRICT;
CREATE INDEX statements_by_subject ON statements (subject, topic, key, position, seq);
CREATE INDEX statements_by_topic ON statements (subject, topic, position, seq);
CREATE INDEX statements_by_key ON statements (topic, key, position, seq);
CREATE INDEX statements_with_figure ON statements (subject, topic, key, position) WHERE is_figure;
CREATE INDEX statements_with_stage ON statements (subject, position) WHERE topic = 'rank' AND body ->> 'amount' IS NOT NULL;

-- How each chapter uses each name. Whether it is a person's is decided from the sums.
CREATE TABLE names_used (
    chapter   INTEGER NOT NULL,
    key       TEXT NOT NULL,
    name      TEXT NOT NULL,
    mentions  INTEGER NOT NULL,
    acts      INTEGER NOT NULL,
    as_thing  INTEGER NOT NULL,
    male      INTEGER NOT NULL,
    female    INTEGER NOT NULL,
    short_for TEXT,
    offset    INTEGER NOT NULL,
    PRIMARY KEY (chapter, key)
) STRICT, WITHOUT ROWID;
CREATE INDEX names_used_by_key ON names_used (key);
