-- A limit that is NULL is not set.
CREATE TABLE tenants (
    name      TEXT PRIMARY KEY,
    max_books INTEGER,
    max_disk  INTEGER,
    max_rate  INTEGER
) STRICT;
-- Tenants are folders, and some file systems ignore case.
CREATE UNIQUE INDEX tenants_ignoring_case ON tenants (name COLLATE NOCASE);
INSERT INTO tenants (name) VALUES ('default');

CREATE TABLE tokens (
    id         TEXT PRIMARY KEY,
    tenant     TEXT NOT NULL,
    role       TEXT NOT NULL,
    label      TEXT NOT NULL,
    book       TEXT,
    -- An argon2 PHC string. The token itself is never stored.
    hash       TEXT NOT NULL,
    -- 40 bits of the token's SHA-256: too few to find it by, enough to turn a wrong one away cheaply.
    hint       TEXT NOT NULL,
    created_at TEXT NOT NULL,
    expires_at TEXT,
    -- The row stays, so that records still name a known token and a restore cannot bring it back.
    revoked    INTEGER NOT NULL DEFAULT 0
) STRICT;

-- The book that a token chose with `books action=use`.
CREATE TABLE chosen_books (
    tenant TEXT NOT NULL,
    token  TEXT NOT NULL,
    book   TEXT NOT NULL,
    PRIMARY KEY (tenant, token)
) STRICT, WITHOUT ROWID;
