CREATE TABLE tokens (
    id           TEXT PRIMARY KEY,
    tenant       TEXT NOT NULL,
    role         TEXT NOT NULL,
    label        TEXT NOT NULL,
    -- An argon2 PHC string. The token itself is never stored.
    hash         TEXT NOT NULL,
    created_at   TEXT NOT NULL
) STRICT;

-- The book that a token chose with `books action=use`.
CREATE TABLE chosen_books (
    tenant TEXT NOT NULL,
    token  TEXT NOT NULL,
    book   TEXT NOT NULL,
    PRIMARY KEY (tenant, token)
) STRICT, WITHOUT ROWID;
