//! An import's use of the decoder: the names of encodings, and what it reports or refuses.

use encoding_rs::{Encoding, GB18030, GBK};

use super::files::display_name;
use super::{Fault, Result};
use crate::msg;
use crate::text::{Message, guess_encoding, is_garbled, pattern, shorten};

/// Even the shortest file may have this many bad byte sequences.
const TOLERATED_BAD_BYTES: usize = 8;
const MAX_LINES_LISTED: usize = 5;

pub struct FileText {
    /// With LF line ends.
    pub text: String,
    pub encoding: &'static Encoding,
    /// Says where the file has bad bytes.
    pub notice: Option<Message>,
}

pub fn by_name(label: &str) -> Result<&'static Encoding> {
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

/// `chosen` is the encoding that the author named. A byte order mark outranks it.
pub fn decode(file: &str, bytes: &[u8], chosen: Option<&'static Encoding>) -> Result<FileText> {
    let file = display_name(file);
    let (text, encoding, has_bad_bytes) =
        chosen.unwrap_or_else(|| guess_encoding(bytes)).decode(bytes);
    // An interrupted download is padded with zeros, and DOS editors end a file with Ctrl-Z.
    let text = text.trim_end_matches(['\0', '\x1a']);
    if is_binary(text) {
        return Err(Fault::invalid(msg!("file-binary", file = file)));
    }
    if is_garbled(text) {
        return Err(Fault::invalid(msg!("file-garbled", file = file, encoding = encoding.name())));
    }
    let text = with_plain_line_ends(text);
    if !has_bad_bytes {
        return Ok(FileText { text, encoding, notice: None });
    }
    let count = text.matches('\u{fffd}').count();
    let damaged = text.lines().enumerate().filter(|(_, line)| line.contains('\u{fffd}'));
    let lines: Vec<_> = damaged.map(|(index, _)| index + 1).take(MAX_LINES_LISTED).collect();
    let tolerated = text.chars().count() / if chosen.is_some() { 10 } else { 200 };
    let name = encoding.name();
    if count > tolerated.max(TOLERATED_BAD_BYTES) {
        let message =
            msg!("encoding-wrong", file = file, encoding = name, count = count, lines = lines);
        return Err(Fault::invalid(message));
    }
    let notice = msg!("bad-bytes", file = file, encoding = name, count = count, lines = lines);
    Ok(FileText { text, encoding, notice: Some(notice) })
}

/// A downloaded book may have a few stray control characters.
fn is_binary(text: &str) -> bool {
    let controls = text.bytes().filter(|byte| matches!(byte, 0..=8 | 0x0e..=0x19 | 0x1c..=0x1f));
    controls.count() > text.len() / 100
}

/// A file that was converted twice ends its lines in CR CR LF. Joined files have a BOM inside.
fn with_plain_line_ends(text: &str) -> String {
    pattern!(LINE_END, r"\r\r?\n|[\r\x0b\x0c\u{85}\u{2028}\u{2029}]");
    LINE_END.replace_all(text, "\n").replace(['\u{feff}', '\0'], "")
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, UTF_8};

    use super::*;

    const TEXT: &str = "第一章 夜航\n潮水漲上來的時候，渡口只剩下一條船。他把燈掛在船頭。\n";

    #[test]
    fn a_bad_byte_is_counted_and_changes_no_other_line() {
        for encoding in [UTF_8, BIG5, GB18030] {
            for (copies, chosen) in [(100, None), (1, Some(encoding))] {
                let clean = encoding.encode(TEXT).0;
                let bytes = [&clean.repeat(copies), &b"\xff\n"[..], &clean].concat();
                let decoded = decode("", &bytes, chosen).unwrap();
                assert_eq!(decoded.text, format!("{}\u{fffd}\n{TEXT}", TEXT.repeat(copies)));
                assert_eq!(decoded.notice.unwrap().key, "bad-bytes");
            }
        }
    }

    #[test]
    fn a_file_damaged_near_its_start_is_read_in_its_own_encoding_or_refused() {
        for encoding in [UTF_8, BIG5, GB18030] {
            let clean = encoding.encode(TEXT).0.repeat(3);
            for (at, byte) in (0..TEXT.len()).zip([0x80, 0x81, 0xa0, 0xfe, 0xff].iter().cycle()) {
                let damaged = [&clean[..at], &[*byte], &clean[at..]].concat();
                if let Ok(decoded) = decode("", &damaged, None) {
                    assert_eq!(decoded.encoding, encoding, "{}", decoded.text);
                }
            }
        }
    }

    #[test]
    fn each_refusal_names_its_cause() {
        let key = |bytes: &[u8]| decode("", bytes, None).err().map(|error| error.message.key);
        assert_eq!(key(&[b"\x81", TEXT.as_bytes()].concat()), Some("file-garbled"));
        let unmarked: Vec<u8> = TEXT.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(key(&unmarked), Some("file-binary"));
        assert_eq!(decode("", &unmarked, by_name("utf16le").ok()).unwrap().text, TEXT);
        let mixed = [TEXT.repeat(40).as_bytes(), &GB18030.encode(TEXT).0].concat();
        assert_eq!(key(&mixed), Some("encoding-wrong"));
        assert_eq!(key(&(0..=255).cycle().take(4000).collect::<Vec<u8>>()), Some("file-binary"));
    }
}
