CREATE TABLE IF NOT EXISTS calls (
    tenant  TEXT NOT NULL,
    -- Counted for each tenant, so that a busy one cannot push out another's calls.
    number  INTEGER NOT NULL,
    at      TEXT NOT NULL,
    token   TEXT NOT NULL,
    tool    TEXT NOT NULL,
    book    TEXT,
    outcome TEXT NOT NULL,
    micros  INTEGER NOT NULL,
    PRIMARY KEY (tenant, number)
) STRICT, WITHOUT ROWID;
