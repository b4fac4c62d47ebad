use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// The text of a file as an editor saved it: UTF-8, anything with a BOM, or a legacy encoding.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (encoding, bom) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[bom..])?;
    (!text.contains('\0')).then(|| text.into_owned())
}

/// UTF-8 with a few bad bytes is damaged, and would be gibberish in any other encoding.
pub fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let (valid, invalid) = bytes.utf8_chunks().fold((0, 0), |(valid, invalid), chunk| {
        let wide = chunk.valid().bytes().filter(|byte| !byte.is_ascii()).count();
        (valid + wide, invalid + chunk.invalid().len())
    });
    valid >= invalid * 4
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    if is_mostly_utf8(bytes) {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = "潮水涨上来的时候，渡口只剩下一条船。他把灯挂在船头，等那个不会回来的人。";

    #[test]
    fn encodings_that_editors_use() {
        let utf16: Vec<u8> = "\u{feff}"
            .encode_utf16()
            .chain(SAMPLE.encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect();
        for bytes in [SAMPLE.as_bytes(), &encoding_rs::GBK.encode(SAMPLE).0, &utf16] {
            assert_eq!(decode(bytes).as_deref(), Some(SAMPLE));
        }
    }

    #[test]
    fn damaged_or_binary_files_are_not_text() {
        assert_eq!(decode(&SAMPLE.as_bytes()[..SAMPLE.len() - 1]), None);
        assert_eq!(decode(b"PK\x03\x04\0\0"), None);
    }
}
