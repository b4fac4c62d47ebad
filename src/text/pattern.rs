//! Regular expressions that are written in the source.

use regex::Regex;

/// Declares a static `Regex`, which is compiled at its first use.
macro_rules! pattern {
    ($name:ident, $source:expr $(,)?) => {
        static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::text::compile_pattern($source));
    };
}

pub(crate) use pattern;

#[expect(clippy::expect_used, reason = "no input reaches the source, and a typo must fail a test")]
pub fn compile_pattern(source: impl AsRef<str>) -> Regex {
    Regex::new(source.as_ref()).expect("a valid pattern")
}
