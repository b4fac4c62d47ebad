//! Bounds on one message, over either transport. They are checked before it is parsed, because
//! parsed JSON takes far more memory than its text.

const MAX_VALUES: usize = 200_000;
const MAX_DEPTH: usize = 100;

pub fn too_large(limit: usize) -> String {
    format!("the request is larger than {limit} bytes; send a long chapter in parts, with append")
}

pub fn check_structure(json: &[u8]) -> Result<(), String> {
    let (mut values, mut depth, mut in_string, mut escaped) = (0, 0_usize, false, false);
    for byte in json {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b',' => values += 1,
            b'[' | b'{' => (values, depth) = (values + 1, depth + 1),
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if values > MAX_VALUES || depth > MAX_DEPTH {
            return Err(format!(
                "the request has more than {MAX_VALUES} values or {MAX_DEPTH} levels of nesting; split it"
            ));
        }
    }
    Ok(())
}
