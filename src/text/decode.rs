//! From bytes to text, for every file that the program reads.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, GB18030, GBK};

/// chardetng rules out an encoding at its first bad byte, so a short sample lets it see past
/// damage further on.
const SAMPLE_BYTES: usize = 2048;
/// With fewer bytes that are not ASCII, chardetng often takes Chinese for another language.
const MIN_BYTES_TO_GUESS: usize = 12;

pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    pub encoding: &'static Encoding,
    /// Each became U+FFFD.
    pub has_bad_bytes: bool,
    /// Damage misled the guess, so the text is gibberish.
    pub is_misread: bool,
}

/// The text of a file that an author saved. `None` unless it is text and every byte can be read.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let Decoded { text, has_bad_bytes, is_misread, .. } = decode_lossy(bytes, None);
    (!has_bad_bytes && !is_misread && !text.contains('\0')).then(|| text.into_owned())
}

/// A byte order mark decides the encoding, else `chosen`, else a guess.
pub fn decode_lossy<'a>(bytes: &'a [u8], chosen: Option<&'static Encoding>) -> Decoded<'a> {
    let (text, encoding, has_bad_bytes) =
        chosen.unwrap_or_else(|| guess_encoding(bytes)).decode(bytes);
    // Once a bad byte has ruled out the right encoding, chardetng names a Western one.
    let is_misread = chosen.is_none() && encoding.is_single_byte() && has_stray_utf8(bytes);
    Decoded { text, encoding, has_bad_bytes, is_misread }
}

/// chardetng's guess from the first words that are not ASCII.
pub fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let sample: Vec<u8> = telling_words(bytes).flatten().copied().take(SAMPLE_BYTES).collect();
    let is_few_characters = sample.iter().filter(|byte| !byte.is_ascii()).count()
        < MIN_BYTES_TO_GUESS
        && sample.windows(2).any(|pair| pair.iter().all(|&byte| byte > 0xa0));
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The sample, or a file that was cut off, may end in the middle of a character.
    detector.feed(&sample, false);
    let guess = detector.guess(is_few_characters.then_some(b"cn"), Utf8Detection::Allow);
    // Both names have one decoder, and reports give the wider standard.
    if guess == GBK { GB18030 } else { guess }
}

fn telling_words(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(u8::is_ascii_whitespace).filter(|word| !word.is_ascii())
}

/// A damaged file of any other kind has many sequences that are valid UTF-8. Western text has them
/// only where an accented letter meets a closing mark or a letter such as `š`, as in `É”`.
fn has_stray_utf8(bytes: &[u8]) -> bool {
    let sample = || telling_words(bytes).flatten().take(SAMPLE_BYTES);
    let is_western = sample().filter(|byte| byte.is_ascii()).count() * 2 >= sample().count();
    // Western text in UTF-8 starts its own letters with C2 and C3.
    let is_chance = |byte| matches!(byte, 0x82..=0x9e | 0xa0 | 0xab | 0xbb | 0xc4..);
    let mut valid = bytes.utf8_chunks().flat_map(|chunk| chunk.valid().bytes());
    valid.any(|byte| !(byte.is_ascii() || is_western && is_chance(byte)))
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, EUC_JP, SHIFT_JIS, UTF_8, WINDOWS_1252};

    use super::*;

    const SIMPLIFIED: &str = "第一章 夜航\n潮水涨上来的时候，渡口只剩下一条船。他把灯挂在船头。\n";
    const TRADITIONAL: &str = "第一章 夜航\n潮水漲上來的時候，渡口只剩下一條船。他把燈掛在船頭。\n";
    const JAPANESE: &str =
        "第一話 夜の船\n潮が満ちたとき、渡し場には舟が一艘しか残っていなかった。\n";
    const ENGLISH: &str = "Chapter 1\n“It’s late,” said Zoë, and left the café—for good.\n";
    const SAVED: [(&str, &Encoding); 13] = [
        (SIMPLIFIED, UTF_8),
        (SIMPLIFIED, GB18030),
        ("𠮷野家的灯还亮着，他笑了😀。\n", GB18030),
        ("姓名：沈砚\n年龄：十八\n身份：渡口的船夫\n", GB18030),
        ("掌柜\n船夫\n账房先生\n守夜的老兵\n", GB18030),
        ("待补充\n", GB18030),
        ("It’s late.\n", WINDOWS_1252),
        (TRADITIONAL, GB18030),
        (TRADITIONAL, BIG5),
        (JAPANESE, SHIFT_JIS),
        (JAPANESE, EUC_JP),
        (ENGLISH, UTF_8),
        (ENGLISH, WINDOWS_1252),
    ];

    #[test]
    fn a_line_or_two_is_enough_to_guess_the_encoding() {
        for (text, encoding) in SAVED {
            assert_eq!(decode(&encoding.encode(text).0).as_deref(), Some(text), "{encoding:?}");
        }
    }

    #[test]
    fn western_text_may_have_a_sequence_that_is_valid_utf8() {
        for line in ["The sign said “CAFÉ”.\n", "«\u{a0}Il est arrivé\u{a0}»\n", "„Ich weiß“\n"]
        {
            let text = format!("{ENGLISH}{line}");
            assert_eq!(decode(&WINDOWS_1252.encode(&text).0), Some(text));
        }
    }

    #[test]
    fn western_text_that_is_partly_utf8_is_refused() {
        for line in ["It’s late.\n", "Et voilà.\n"] {
            assert_eq!(decode(&[&WINDOWS_1252.encode(ENGLISH).0, line.as_bytes()].concat()), None);
        }
    }

    #[test]
    fn utf16_needs_a_byte_order_mark() {
        for text in [SIMPLIFIED, JAPANESE, ENGLISH] {
            let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            assert_eq!(decode(&bytes), None);
            assert_eq!(decode(&[b"\xff\xfe", &bytes[..]].concat()).as_deref(), Some(text));
        }
    }

    #[test]
    fn late_damage_and_a_cut_off_end_do_not_mislead_the_guess() {
        for encoding in [UTF_8, BIG5, GB18030] {
            let clean = encoding.encode(TRADITIONAL).0;
            let damaged = [&clean.repeat(100), &b"\x81\n"[..], &clean].concat();
            for bytes in [&damaged, &clean[..clean.len() - 2]] {
                assert_eq!((guess_encoding(bytes), decode(bytes)), (encoding, None));
            }
        }
    }
}
