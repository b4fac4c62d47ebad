//! From bytes to text, for every file that the program reads.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, GB18030, GBK};

use super::characters::is_garbled;

/// chardetng rules out an encoding at its first bad byte, so it is shown only the start of a file.
const SAMPLE_BYTES: usize = 2048;

/// The text of a file that an author saved. `None` unless it is text and every byte can be read.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, has_bad_bytes) = guess_encoding(bytes).decode(bytes);
    (!has_bad_bytes && !text.contains('\0') && !is_garbled(&text)).then(|| text.into_owned())
}

/// chardetng's guess from the first words that are not ASCII. [`Encoding::decode`] puts a byte
/// order mark before it.
pub fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let words = bytes.split_inclusive(u8::is_ascii_whitespace).filter(|word| !word.is_ascii());
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The sample, or a file that was cut off, may end in the middle of a character.
    detector.feed(&Vec::from_iter(words.flatten().copied().take(SAMPLE_BYTES)), false);
    let guess = detector.guess(None, Utf8Detection::Allow);
    // Both names have one decoder, and reports give the wider standard.
    if guess == GBK { GB18030 } else { guess }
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
    const SAVED: [(&str, &Encoding); 12] = [
        (SIMPLIFIED, UTF_8),
        (SIMPLIFIED, GB18030),
        ("𠮷野家的灯还亮着，他笑了😀。\n", GB18030),
        ("姓名：沈砚\n年龄：十八\n身份：渡口的船夫\n", GB18030),
        ("掌柜\n船夫\n账房先生\n守夜的老兵\n", GB18030),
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
    fn garbled_text_is_refused_and_accents_and_scene_breaks_are_not() {
        for encoding in [UTF_8, BIG5, GB18030] {
            let saved = encoding.encode(TRADITIONAL).0;
            let garbled = WINDOWS_1252.decode(&saved).0;
            assert_eq!(decode(garbled.as_bytes()), None, "{garbled}");
        }
        for text in ["Déjà l’été, à côté.\n", "××××××\n", "······\n"] {
            assert_eq!(decode(text.as_bytes()).as_deref(), Some(text));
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
