//! From bytes to text. Big5 and Shift_JIS also decode as GB18030, so errors alone decide nothing.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, EUC_JP, Encoding, GB18030, GBK, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE};

use super::files::mention;
use super::{Fault, Result};
use crate::msg;
use crate::text::{Message, is_mostly_utf8, one_line, shorten};

const CANDIDATES: [&Encoding; 6] = [GB18030, BIG5, SHIFT_JIS, EUC_JP, UTF_16LE, UTF_16BE];
const SAMPLE_BYTES: usize = 1 << 16;
/// Between them, a large share of any Chinese or Japanese prose, and little of gibberish.
const EVERYDAY: &str = "，。、：！？“”「」　的一是了不在有人我他她你这這中大来來上个個到说說们們子和地出道也时時年得就那\
    要下以生会會自着著之过過家去看好天心无無见見又曰为為第章回のにはをたてしとがなでるかっもすら";
/// Of the characters outside ASCII. Prose has about 35.
const MIN_EVERYDAY_PERCENT: usize = 8;
const FEW_BAD: usize = 8;
const LINES_NAMED: usize = 5;

pub struct Decoded {
    /// With LF line ends.
    pub text: String,
    pub encoding: &'static Encoding,
    pub notice: Option<Message>,
}

pub fn named(label: &str) -> Result<&'static Encoding> {
    let label = match label.trim().to_lowercase().replace('_', "-").as_str() {
        "cp936" | "gb" => "gb18030".to_owned(),
        "cp950" | "big-5" => "big5".to_owned(),
        "cp932" => "shift-jis".to_owned(),
        "utf16" | "utf16le" | "utf16be" => label.to_lowercase().replace("utf", "utf-"),
        other => other.to_owned(),
    };
    Encoding::for_label_no_replacement(label.as_bytes())
        .map(|encoding| if encoding == GBK { GB18030 } else { encoding })
        .ok_or_else(|| Fault::invalid(msg!("encoding-unknown", given = shorten(&label, 40))))
}

/// `chosen` is the author's word. `usual` is that of the file's neighbours, for when it is too short to tell.
pub fn decode(
    file: &str,
    bytes: &[u8],
    chosen: Option<&'static Encoding>,
    usual: Option<&'static Encoding>,
) -> Result<Decoded> {
    let (encoding, bytes) = match (Encoding::for_bom(bytes), chosen) {
        (Some((encoding, length)), _) => (encoding, &bytes[length..]),
        (None, Some(chosen)) => (chosen, bytes),
        (None, None) => match (detect(bytes), usual) {
            (Some(found), _) | (None, Some(found)) => (found, bytes),
            (None, None) if is_binary(&UTF_8.decode(sample(bytes)).0) => return Err(binary(file)),
            (None, None) => return Err(ambiguous(file, bytes)),
        },
    };
    let (text, had_errors) = encoding.decode_without_bom_handling(bytes);
    // An interrupted download is padded with zeros.
    let text = text.trim_end_matches(['\0', '\x1a']);
    if is_binary(text) {
        return Err(binary(file));
    }
    let text = with_plain_line_ends(text);
    let bad = if had_errors { text.matches('\u{fffd}').count() } else { 0 };
    if bad == 0 {
        return Ok(Decoded { text, encoding, notice: None });
    }
    let damaged = text.lines().enumerate().filter(|(_, line)| line.contains('\u{fffd}'));
    let lines: Vec<_> = damaged.map(|(index, _)| index + 1).take(LINES_NAMED).collect();
    let tolerated = text.chars().count() / if chosen.is_some() { 10 } else { 200 };
    let name = encoding.name();
    if bad > tolerated.max(FEW_BAD) {
        let message = msg!(
            "encoding-wrong",
            file = mention(file),
            encoding = name,
            count = bad,
            lines = lines
        );
        return Err(Fault::invalid(message));
    }
    let notice =
        msg!("bad-bytes", file = mention(file), encoding = name, count = bad, lines = lines);
    Ok(Decoded { text, encoding, notice: Some(notice) })
}

pub fn detect(bytes: &[u8]) -> Option<&'static Encoding> {
    if let Some(wide) = wide_ascii(sample(bytes)) {
        return Some(wide);
    }
    // Without the ASCII between, so that an English licence before the text does not fill the sample.
    let lines = bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| !line.is_ascii());
    let telling: Vec<u8> = lines.flatten().copied().take(SAMPLE_BYTES).collect();
    let is_utf8 = is_mostly_utf8(bytes);
    if is_utf8 && !bytes.contains(&0) {
        return Some(UTF_8);
    }
    let scores = CANDIDATES.map(|encoding| {
        let sample = if encoding.is_ascii_compatible() { &telling } else { sample(bytes) };
        (encoding, everyday_percent(&encoding.decode_without_bom_handling(sample).0))
    });
    let best = scores.iter().map(|(_, score)| *score).max().unwrap_or(0);
    let is_close = |score: usize| score >= MIN_EVERYDAY_PERCENT && score * 3 > best * 2;
    let close: Vec<_> = scores.iter().filter(|(_, own)| is_close(*own)).map(|own| own.0).collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&telling, false);
    let guess = Some(detector.guess(None, Utf8Detection::Deny));
    let guess = guess.map(|guess| if guess == GBK { GB18030 } else { guess });
    // Accents and curly quotes stand alone among ASCII letters, and no CJK text does.
    let wide = telling.iter().filter(|byte| !byte.is_ascii()).count();
    let paired = telling.windows(2).filter(|pair| pair.iter().all(|own| !own.is_ascii())).count();
    match close[..] {
        _ if is_utf8 && close.iter().all(|own| own.is_ascii_compatible()) => Some(UTF_8),
        [only] if !only.is_ascii_compatible() => Some(only),
        _ if wide * 4 < telling.len() && paired * 4 <= wide => {
            guess.filter(|guess| guess.is_single_byte()).or(Some(encoding_rs::WINDOWS_1252))
        }
        [only] => Some(only),
        _ => guess.filter(|guess| close.contains(guess)),
    }
}

fn sample(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(SAMPLE_BYTES)]
}

/// UTF-16 of a Latin text, in which every other byte is zero.
fn wide_ascii(bytes: &[u8]) -> Option<&'static Encoding> {
    let is_mostly = |zero: usize| {
        let letters = bytes.chunks_exact(2).filter(|pair| pair[zero] == 0 && pair[1 - zero] != 0);
        letters.count() * 4 > bytes.len()
    };
    [(UTF_16LE, 1), (UTF_16BE, 0)].into_iter().find(|(_, zero)| is_mostly(*zero)).map(|own| own.0)
}

fn everyday_percent(text: &str) -> usize {
    let (mut everyday, mut bad, mut all) = (0_usize, 0, 1);
    for c in text.chars().filter(|c| !c.is_ascii()) {
        everyday += usize::from(EVERYDAY.contains(c));
        bad += usize::from(c == '\u{fffd}');
        all += 1;
    }
    everyday.saturating_sub(bad) * 100 / all
}

fn is_binary(text: &str) -> bool {
    let controls = text.bytes().filter(|byte| matches!(byte, 0..=8 | 0x0e..=0x19 | 0x1c..=0x1f));
    controls.count() > text.len() / 100
}

fn binary(file: &str) -> Fault {
    Fault::invalid(msg!("file-binary", file = mention(file)))
}

fn ambiguous(file: &str, bytes: &[u8]) -> Fault {
    let mut lines = sample(bytes).split(|byte| *byte == b'\n');
    let line = lines.find(|line| !line.is_ascii()).unwrap_or_default();
    let reading = |encoding: &'static Encoding| {
        let text = shorten(&one_line(&encoding.decode_without_bom_handling(line).0), 16);
        msg!("labelled", label = encoding.name(), value = text)
    };
    let readings = Vec::from([GB18030, BIG5, SHIFT_JIS].map(reading));
    Fault::invalid(msg!("encoding-ambiguous", file = mention(file), readings = readings))
}

/// A file that was converted twice ends its lines in CR CR LF. Joined files have a BOM inside.
pub fn with_plain_line_ends(text: &str) -> String {
    let special = ['\r', '\x0b', '\x0c', '\u{85}', '\u{2028}', '\u{2029}', '\u{feff}', '\0'];
    let (mut plain, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(at) = rest.find(special) {
        plain.push_str(&rest[..at]);
        let mut after = rest[at..].chars();
        let found = after.next();
        rest = after.as_str();
        let is_doubled =
            found == Some('\r') && (rest.starts_with('\n') || rest.starts_with("\r\n"));
        if !is_doubled && !matches!(found, Some('\u{feff}' | '\0')) {
            plain.push('\n');
        }
    }
    plain + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIMPLIFIED: &str = "第一章 夜航\n潮水涨上来的时候，渡口只剩下一条船。他把灯挂在船头。\n";
    const TRADITIONAL: &str = "第一章 夜航\n潮水漲上來的時候，渡口只剩下一條船。他把燈掛在船頭。\n";
    const JAPANESE: &str =
        "第一話 夜の船\n潮が満ちたとき、渡し場には舟が一艘しか残っていなかった。\n";
    const ENGLISH: &str = "Chapter 1\n“It’s late,” said Zoë, and left the café—for good.\n";

    fn read(bytes: &[u8]) -> Result<Decoded> {
        decode("book.txt", bytes, None, None)
    }

    #[test]
    fn a_line_or_two_is_enough_to_tell_the_encoding() {
        let legacy = [
            (SIMPLIFIED, GB18030),
            (TRADITIONAL, GB18030),
            (TRADITIONAL, BIG5),
            (JAPANESE, SHIFT_JIS),
            (JAPANESE, EUC_JP),
            (ENGLISH, encoding_rs::WINDOWS_1252),
        ];
        for (text, encoding) in legacy {
            let decoded = read(&encoding.encode(text).0).unwrap();
            assert_eq!((decoded.text.as_str(), decoded.encoding), (text, encoding));
        }
        for text in [SIMPLIFIED, JAPANESE, ENGLISH] {
            for (mark, order) in [
                ("", u16::to_le_bytes as fn(u16) -> _),
                ("", u16::to_be_bytes),
                ("\u{feff}", u16::to_be_bytes),
            ] {
                let bytes: Vec<u8> =
                    format!("{mark}{text}").encode_utf16().flat_map(order).collect();
                assert_eq!(read(&bytes).unwrap().text, text);
            }
        }
    }

    #[test]
    fn a_bad_byte_is_counted_and_changes_no_other_line() {
        for encoding in [UTF_8, BIG5, GB18030] {
            let clean = encoding.encode(TRADITIONAL).0;
            let decoded = read(&[&clean[..], b"\xff\n", &clean].concat()).unwrap();
            assert_eq!(decoded.text, format!("{TRADITIONAL}\u{fffd}\n{TRADITIONAL}"));
            assert_eq!(decoded.notice.unwrap().key, "bad-bytes");
        }
    }

    #[test]
    fn what_cannot_be_told_is_refused_until_it_is_named() {
        let key = |bytes: &[u8]| read(bytes).err().map(|fault| fault.message.key);
        let names = GB18030.encode("沈砚\n苏晚\n").0;
        assert_eq!(key(&names), Some("encoding-ambiguous"));
        assert_eq!(decode("", &names, named("GBK").ok(), None).unwrap().text, "沈砚\n苏晚\n");
        let mixed = [SIMPLIFIED.repeat(20).as_bytes(), &GB18030.encode(SIMPLIFIED).0].concat();
        assert_eq!(key(&mixed), Some("encoding-wrong"));
        assert_eq!(key(&(0..=255).cycle().take(4000).collect::<Vec<u8>>()), Some("file-binary"));
    }
}
