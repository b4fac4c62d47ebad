//! Converting between Simplified and Traditional script.

use std::sync::{LazyLock, OnceLock};

use ferrous_opencc::{OpenCC, config::BuiltinConfig};

const HAN_START: usize = 0x4E00;
const HAN_END: usize = 0xA000;
const BLOCK: usize = 64;

static TO_SIMPLIFIED: LazyLock<Option<OpenCC>> =
    LazyLock::new(|| OpenCC::from_config(BuiltinConfig::T2s).ok());

/// Filled block by block on first use, so that start-up pays for no table.
static SIMPLIFIED: [OnceLock<[char; BLOCK]>; (HAN_END - HAN_START) / BLOCK] =
    [const { OnceLock::new() }; _];

/// Converts without context, so that a name gives the same result alone and inside a sentence.
pub fn simplify(c: char) -> char {
    let Some(index) = (c as usize).checked_sub(HAN_START) else {
        return c;
    };
    let Some(block) = SIMPLIFIED.get(index / BLOCK) else {
        return c;
    };
    let first = c as usize - index % BLOCK;
    let convert = |offset| char::from_u32((first + offset) as u32).map_or(c, look_up);
    block.get_or_init(|| std::array::from_fn(convert))[index % BLOCK]
}

fn look_up(c: char) -> char {
    // OpenCC treats this pair as a regional variant and not as a simplification.
    if c == '著' {
        return '着';
    }
    let converted = TO_SIMPLIFIED.as_ref().map(|cc| cc.convert(c.encode_utf8(&mut [0; 4])));
    converted.and_then(|text| text.chars().next()).unwrap_or(c)
}

/// The other characters that [`simplify`] turns into `simple`.
pub(super) fn traditional_forms(simple: char) -> impl Iterator<Item = char> {
    static PAIRS: LazyLock<Vec<(char, char)>> = LazyLock::new(|| {
        let all = (HAN_START..HAN_END).filter_map(|code| char::from_u32(code as u32));
        all.map(|c| (simplify(c), c)).filter(|(simple, c)| simple != c).collect()
    });
    PAIRS.iter().filter(move |(folded, _)| *folded == simple).map(|(_, traditional)| *traditional)
}

/// The product's own Simplified text in Traditional script. Not for the author's text.
pub fn to_traditional(text: &str) -> String {
    OpenCC::from_config(BuiltinConfig::S2tw).map_or_else(|_| text.to_owned(), |cc| cc.convert(text))
}
