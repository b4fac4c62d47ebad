//! Characters that show as nothing, such as the watermarks that sites put in their text.

use std::borrow::Cow;

use regex::Captures;

use crate::text::pattern;

const INVISIBLE: &str =
    r"[[\p{Default_Ignorable_Code_Point}\p{Cc}\u{fff9}-\u{fffb}\u{fffe}\u{ffff}]--\s]";

/// The sequences in which an invisible character changes how its neighbours look.
const NEEDED: &str = r"(?x)
    \u{1f3f4} [\u{e0030}-\u{e007a}]{3,7} \u{e007f}
  | \p{ExtPict} [\u{fe0e}\u{fe0f}\p{EMod}]? (?: \u{200d} \p{ExtPict} [\u{fe0f}\p{EMod}]? )*
  | [0-9\#*] \u{fe0f} \u{20e3}
  | \p{Han} [\u{fe00}-\u{fe02}\u{e0100}-\u{e011f}]
  | \p{Mongolian} [\u{180b}-\u{180f}]
  | [\p{Arabic}\p{Syriac}\p{Mongolian}\p{Devanagari}\p{Bengali}\p{Gurmukhi}\p{Gujarati}\p{Oriya}
     \p{Tamil}\p{Telugu}\p{Kannada}\p{Malayalam}\p{Sinhala}\p{Myanmar}\p{Khmer}] \p{Mn}? [\u{200c}\u{200d}]
";

/// `text` without zero-width, directional and control characters. White space stays, and so do the
/// joiners and selectors that an emoji, a variant of a Han character or a joining script needs.
pub fn without_invisible(text: &str) -> Cow<'_, str> {
    pattern!(ANY, INVISIBLE);
    pattern!(NEEDED_OR_NOT, format!("({NEEDED})|{INVISIBLE}"));
    if !ANY.is_match(text) {
        return text.into();
    }
    let kept = |found: &Captures<'_>| found.get(1).map_or("", |needed| needed.as_str()).to_owned();
    NEEDED_OR_NOT.replace_all(text, kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn watermarks_and_controls_go() {
        let marked = "\u{feff}潮\u{200b}\u{200d}来\u{2063}\u{2060}了\u{fe0f}\u{7}\n\ta\u{ad}\u{200c}b\u{202e}\u{e0041}🌊\u{200d}　1";
        assert_eq!(without_invisible(marked), "潮来了\n\tab🌊　1");
    }

    #[test]
    fn what_emoji_and_scripts_need_stays() {
        let flag = "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
        let needed = [
            "👩🏽\u{200d}🚀 ❤\u{fe0f}\u{200d}🔥 1\u{fe0f}\u{20e3}",
            flag,
            "葛\u{e0100}城",
            "می\u{200c}روم क्\u{200d}ष",
        ];
        for text in needed {
            assert_eq!(without_invisible(&format!("\u{200b}{text}")), text);
        }
    }
}
