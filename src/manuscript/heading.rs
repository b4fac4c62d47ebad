//! One line read as a heading. `split` decides, from the other lines, whether it really is one.

use super::labels;
use super::typography::strip_ornaments;
use crate::text::{name_key, one_line};

/// In bytes: a label with the longest title that a chapter may have.
const MAX_LINE_LEN: usize = 900;
const CLOSING_WORDS: [&str; 7] = ["完", "终", "完结", "结束", "了", "end", "ends"];

/// A way of heading a text. A book has one for its chapters, and may have others above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Style {
    /// 第N章, 第N回, Chapter N.
    Chapter,
    /// 第N話, Episode N.
    Episode,
    /// 第N节.
    Section,
    /// 第N幕, Stave N and the like.
    Act,
    /// 第N集, 第N篇, Book N.
    Book,
    Part,
    Volume,
    /// Arc N, Act N.
    Arc,
    /// Season N, 第N季.
    Season,
    /// A number with no word, with or without a title, at a level of markup or at none.
    Bare(Numeral, bool, Option<u8>),
    /// A heading by its markup alone, with its level.
    Marked(u8),
    /// 楔子, Epilogue.
    Extra,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Numeral {
    Digits,
    Han,
    Roman,
    Spelled,
    /// 2-5: the fifth chapter of the second volume.
    Paired,
}

/// How much the line looks like a heading, from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Clear,
    /// Its title is unusually long.
    Long,
    /// Its title follows with no space, or something stands before its number.
    Glued,
    /// It reads as a sentence.
    Doubtful,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Heading {
    pub style: Style,
    pub number: Option<u32>,
    /// As printed: 第一○○回.
    pub label: String,
    pub title: String,
    pub form: Form,
    /// The volume, where it stands on the same line.
    pub outer: Option<Box<Heading>>,
}

impl Heading {
    pub fn new(style: Style, number: Option<u32>, label: &str, title: &str) -> Self {
        Self {
            style,
            number,
            label: one_line(label),
            title: one_line(title),
            form: Form::Clear,
            outer: None,
        }
    }

    /// `level` is the heading level of the line's markup. With one, any line is a heading.
    pub fn read(line: &str, level: Option<u8>) -> Option<Self> {
        if line.len() > MAX_LINE_LEN {
            return None;
        }
        let line = strip_ornaments(line);
        let found = labels::read(&line, level);
        let Some(level) = level.filter(|_| !line.is_empty()) else { return found };
        let found =
            found.filter(|found| found.form != Form::Doubtful || found.style == Style::Chapter);
        let marked = || Self::new(Style::Marked(level), None, "", &line);
        Some(found.map_or_else(marked, |found| Self { form: Form::Clear, ..found }))
    }

    pub fn is_clear(&self) -> bool {
        self.form == Form::Clear
    }

    pub fn is_division(&self) -> bool {
        matches!(self.style, Style::Volume | Style::Part | Style::Book | Style::Arc | Style::Season)
    }

    /// The line's heading, if it is clearly one of those that an export writes.
    pub fn standard(line: &str) -> Option<Self> {
        Self::read(line, None).filter(|heading| {
            let is_counted = matches!(heading.style, Style::Chapter | Style::Volume | Style::Part)
                && heading.number > Some(0);
            (is_counted || heading.style == Style::Extra)
                && heading.is_clear()
                && heading.outer.is_none()
        })
    }

    /// Whether it says that its chapter or volume is over: 第3章 完, 第一卷·风起，至此完结.
    pub fn is_closing(&self) -> bool {
        let title = name_key(&self.title);
        let last_word = self.title.rsplit([' ', '（', '(', '·']).next().map(name_key);
        CLOSING_WORDS.contains(&title.as_str())
            || last_word.is_some_and(|word| word == "完")
            || title.ends_with("完结")
    }

    /// Whether it heads a division or an extra.
    pub fn is_between_chapters(&self) -> bool {
        self.is_division() || self.style == Style::Extra
    }

    /// Whether it has the number after that of `other`.
    pub fn follows(&self, other: &Self) -> bool {
        let volumes = self.outer.as_ref().zip(other.outer.as_ref());
        let opens_next_volume = matches!(self.style, Style::Bare(Numeral::Paired, ..))
            && self.number == Some(1)
            && volumes.is_some_and(|(new, old)| new.follows(old));
        opens_next_volume || other.number.is_some_and(|number| self.number == number.checked_add(1))
    }

    /// Whether both have the same number and title. One may lack the title, or add a page number.
    pub fn restates(&self, other: &Self) -> bool {
        if self.number != other.number {
            return false;
        }
        let (title, other_title) = (name_key(&self.title), name_key(&other.title));
        let agrees = |long: &str, short: &str| {
            long.strip_prefix(short).is_some_and(|rest| {
                short.is_empty() || rest.bytes().all(|byte| byte.is_ascii_digit())
            })
        };
        title == other_title
            || (self.number.is_some()
                && (agrees(&title, &other_title) || agrees(&other_title, &title)))
    }

    /// Whether it repeats `other`, perhaps with other numerals or markup.
    pub fn echoes(&self, other: &Self) -> bool {
        let volume = |heading: &Self| heading.outer.as_ref().and_then(|outer| outer.number);
        match self.number {
            None => {
                other.number.is_none()
                    && name_key(&self.full_text()) == name_key(&other.full_text())
            }
            Some(_) => {
                let are_titled = !self.title.is_empty() && !other.title.is_empty();
                let are_alike = self.style == other.style
                    || (are_titled && !self.is_division() && !other.is_division());
                are_alike
                    && self.restates(other)
                    && volume(self).zip(volume(other)).is_none_or(|(new, old)| new == old)
            }
        }
    }

    /// Label and title together.
    pub fn full_text(&self) -> String {
        format!("{} {}", self.label, self.title).trim().to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_titles_are_read_as_printed() {
        let cases = [
            ("第一百零三章 夜航", 103, "夜航"),
            ("第一百三回：夜航", 103, "夜航"),
            ("第一千零一章", 1001, ""),
            ("第兩百章　夜航　潮生", 200, "夜航 潮生"),
            ("第一○○回", 100, ""),
            ("第一O一回", 101, ""),
            ("　　第００７章（上）", 7, "（上）"),
            ("正文 第 7 章 ——归来", 7, "——归来"),
            ("☆、12.第12章 夜航", 12, "夜航"),
            ("【第三章】夜航", 3, "夜航"),
            ("=== 第三章 夜航 ===", 3, "夜航"),
            ("Chapter XII", 12, ""),
            ("Chapter 1,000", 1000, ""),
            ("Chapter 12,345: Salt", 12_345, "Salt"),
            ("Chapter 1, 100 Days", 1, "100 Days"),
            ("Chapter 1,2000 Years", 1, "2000 Years"),
            ("第1,000章 夜航", 1000, "夜航"),
            ("CHAPTER XII.—THE FERRY", 12, "THE FERRY"),
            ("Chapter Twelve - The Ferry", 12, "The Ferry"),
            ("chapter the twenty-first: salt", 21, "salt"),
            ("**Ch. 12: Salt**", 12, "Salt"),
            ("Book Two, Chapter 3: Salt", 3, "Salt"),
            ("第二卷 潮生 第三章 夜航", 3, "夜航"),
            ("**第3章** 夜航", 3, "夜航"),
            ("二十九章 渡口", 29, "渡口"),
            ("三十回：夜雨", 30, "夜雨"),
            ("The Third Chapter: Salt", 3, "Salt"),
            ("第1章 第一章 渡口", 1, "渡口"),
            ("第1章第一章渡口", 1, "渡口"),
            ("第2章 第二回：夜雨", 2, "夜雨"),
            ("第2章 002 夜雨", 2, "夜雨"),
            ("第2章 二、夜雨", 2, "夜雨"),
            ("第2章 第二章", 2, ""),
            ("Chapter 4: Chapter Four - Salt", 4, "Salt"),
            ("Chapter 4 - 4. Salt", 4, "Salt"),
            ("Chapter 3: 3 Wishes", 3, "3 Wishes"),
            ("第1章 第一回忆", 1, "第一回忆"),
            ("第3章 第三夜", 3, "第三夜"),
            ("第5章 第三章 渡口", 5, "第三章 渡口"),
        ];
        for (line, number, title) in cases {
            let found = Heading::read(line, None).unwrap_or_else(|| panic!("{line}"));
            let expected = (Style::Chapter, Some(number), title, Form::Clear);
            assert_eq!(
                (found.style, found.number, found.title.as_str(), found.form),
                expected,
                "{line}"
            );
        }
        assert_eq!(Heading::read("# 12", Some(1)).unwrap().number, Some(12));
    }

    #[test]
    fn prose_is_never_clear() {
        let lines = [
            "第四回中已经说过，此处不表。",
            "第九部队开进了城",
            "第一回合他就输了",
            "第三章，他写得最慢。",
            "“第三章 夜航”，他念道。",
            "序列已经排好",
            "Chapter 4 of the manual says so.",
            "Part of him wanted to stay",
            "Prologue to a worse night",
            "I went home",
            "One more time",
            "Chill",
            "3.5 miles on",
            "一个人也没有",
            "一回，两回，三回",
            "三章 写完了。",
            "一回生二回熟",
            "闲话，便各自回房歇了",
            "其一，他没有钱",
            "The first part.",
            "Act one more time",
        ];
        for line in lines {
            assert!(
                Heading::read(line, None).is_none_or(|found| found.form >= Form::Glued),
                "{line}"
            );
        }
    }
}
