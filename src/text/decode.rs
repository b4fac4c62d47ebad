//! From bytes to text, for every file that the program reads.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, GB18030, GBK, UTF_8};

use super::is_kana;

/// chardetng rules out an encoding at its first bad byte, so a short sample lets it see past
/// damage further on.
const SAMPLE_BYTES: usize = 2048;

pub struct Decoded {
    /// Each bad byte sequence has become U+FFFD.
    pub text: String,
    pub encoding: &'static Encoding,
    pub has_bad_bytes: bool,
}

#[derive(Debug, PartialEq)]
pub enum DecodeError {
    /// UTF-16 with no byte order mark also ends here.
    Binary,
    /// The guessed encoding gives gibberish: the file is very short, or damaged near its start.
    BadGuess,
}

/// The text of a file that an author saved. `None` unless every byte can be read.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let decoded = decode_lossy(bytes, None).ok()?;
    (!decoded.has_bad_bytes && !decoded.text.contains('\0')).then_some(decoded.text)
}

/// A byte order mark decides the encoding, then `chosen`, then [`guess_encoding`].
pub fn decode_lossy(
    bytes: &[u8],
    chosen: Option<&'static Encoding>,
) -> Result<Decoded, DecodeError> {
    let (text, encoding, has_bad_bytes) =
        chosen.unwrap_or_else(|| guess_encoding(bytes, None)).decode(bytes);
    if is_binary(&text) {
        return Err(DecodeError::Binary);
    }
    let is_guessed = chosen.is_none() && Encoding::for_bom(bytes).is_none();
    if is_guessed && is_gibberish(&text, encoding) {
        return Err(DecodeError::BadGuess);
    }
    Ok(Decoded { text: text.into_owned(), encoding, has_bad_bytes })
}

/// chardetng's guess from the first words that are not ASCII. A country's top-level domain, in
/// lower case, makes it favour that country's encoding.
pub fn guess_encoding(bytes: &[u8], domain: Option<&[u8]>) -> &'static Encoding {
    let words = bytes.split_inclusive(u8::is_ascii_whitespace).filter(|word| !word.is_ascii());
    let sample: Vec<u8> = words.flatten().copied().take(SAMPLE_BYTES).collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The sample, or a file that was cut off, may end in the middle of a character.
    detector.feed(&sample, false);
    let guess = detector.guess(domain, Utf8Detection::Allow);
    // Both names have one decoder, and reports give the wider standard.
    if guess == GBK { GB18030 } else { guess }
}

fn is_binary(text: &str) -> bool {
    // An interrupted download is padded with zeros.
    let text = text.trim_end_matches('\0');
    let controls = text.bytes().filter(|byte| matches!(byte, 0..=8 | 0x0e..=0x19 | 0x1c..=0x1f));
    controls.count() > text.len() / 100
}

/// chardetng always names an encoding, even after bad bytes have ruled out the right one.
fn is_gibberish(text: &str, guess: &'static Encoding) -> bool {
    if guess == UTF_8 {
        false
    } else if guess.is_single_byte() {
        // In Latin text, most accents and curly quotes stand alone among ASCII characters.
        let runs = || text.split(|c: char| c.is_ascii()).filter(|run| !run.is_empty());
        runs().map(|run| run.chars().count()).sum::<usize>() * 2 > runs().count() * 3
    } else {
        // A wrong encoding garbles the punctuation. Only EUC-JP shares its 。 with GB18030.
        let is_misread_japanese = guess == GB18030 && text.contains(is_kana);
        !text.contains('，') && (!text.contains('。') || is_misread_japanese)
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, EUC_JP, SHIFT_JIS, WINDOWS_1252};

    use super::*;

    const SIMPLIFIED: &str = "第一章 夜航\n潮水涨上来的时候，渡口只剩下一条船。他把灯挂在船头。\n";
    const TRADITIONAL: &str = "第一章 夜航\n潮水漲上來的時候，渡口只剩下一條船。他把燈掛在船頭。\n";
    const JAPANESE: &str =
        "第一話 夜の船\n潮が満ちたとき、渡し場には舟が一艘しか残っていなかった。\n";
    const ENGLISH: &str = "Chapter 1\n“It’s late,” said Zoë, and left the café—for good.\n";
    const SAVED: [(&str, &Encoding); 9] = [
        (SIMPLIFIED, UTF_8),
        (SIMPLIFIED, GB18030),
        ("𠮷野家的灯还亮着，他笑了😀。\n", GB18030),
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
    fn utf16_needs_a_byte_order_mark_or_a_name() {
        for text in [SIMPLIFIED, JAPANESE, ENGLISH] {
            let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            assert_eq!(decode_lossy(&bytes, None).err(), Some(DecodeError::Binary));
            assert_eq!(decode_lossy(&bytes, Some(encoding_rs::UTF_16LE)).unwrap().text, text);
            assert_eq!(decode(&[b"\xff\xfe", &bytes[..]].concat()).as_deref(), Some(text));
        }
    }

    #[test]
    fn a_damaged_file_is_read_in_its_own_encoding_or_refused() {
        for (text, encoding) in SAVED.into_iter().filter(|(_, known)| !known.is_single_byte()) {
            let clean = encoding.encode(text).0.repeat(3);
            for (at, byte) in (0..text.len()).zip([0x80, 0x81, 0xa0, 0xfe, 0xff].iter().cycle()) {
                let damaged = [&clean[..at], &[*byte], &clean[at..]].concat();
                if let Ok(decoded) = decode_lossy(&damaged, None) {
                    assert_eq!(decoded.encoding, encoding, "{}", decoded.text);
                }
            }
        }
    }

    #[test]
    fn late_damage_and_a_cut_off_end_are_read_only_with_loss() {
        for encoding in [UTF_8, BIG5, GB18030] {
            let clean = encoding.encode(TRADITIONAL).0;
            let damaged = [&clean.repeat(100), &b"\x81\n"[..], &clean].concat();
            for bytes in [&damaged, &clean[..clean.len() - 2]] {
                let decoded = decode_lossy(bytes, None).unwrap();
                assert_eq!((decoded.encoding, decoded.has_bad_bytes), (encoding, true));
                assert_eq!(decode(bytes), None);
            }
        }
    }

    #[test]
    fn binary_files_and_a_few_bare_characters_are_not_guessed_at() {
        assert_eq!(decode(b"PK\x03\x04\0\0"), None);
        assert_eq!(decode(&GB18030.encode("沈砚\n苏晚\n").0), None);
    }
}
