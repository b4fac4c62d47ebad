-- Signed-in browsers. `hash` is the SHA-256 of the cookie, or of a pairing code that is good for one session.
CREATE TABLE sessions (
    hash    TEXT PRIMARY KEY,
    -- A token's id, or `configured:` and a little of the hash of WEBNOVEL_TOKEN, so that changing it signs out.
    token   TEXT NOT NULL,
    is_code INTEGER NOT NULL,
    ends    INTEGER NOT NULL
) STRICT;
