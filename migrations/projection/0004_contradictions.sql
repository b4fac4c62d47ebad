-- The contradictions among the workflow's events, with whether the committed texts still have both quotes.

CREATE TABLE contradictions (
    chapter INTEGER NOT NULL,
    finding TEXT NOT NULL,
    -- The chapter of the passage that it contradicts.
    earlier INTEGER NOT NULL,
    stands  INTEGER NOT NULL,
    body    TEXT NOT NULL,
    PRIMARY KEY (chapter, finding)
) STRICT;
CREATE INDEX contradictions_by_earlier ON contradictions (earlier);
CREATE INDEX contradictions_standing ON contradictions (chapter) WHERE stands;
