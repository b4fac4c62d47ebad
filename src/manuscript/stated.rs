//! Headings that an export states outright, where reading them as usual could go wrong.
//!
//! A sign after the label says where the title starts, so that neither has to be guessed. Plain text
//! has invisible characters for signs, EPUB empty elements, and DOCX hidden bookmarks.

use super::heading::{Heading, Style};
use crate::story::Tier;

const LONGEST_LABEL: usize = 200;
/// What may stand between a label and its title.
const JOINTS: [&str; 3] = [" ", ": ", "："];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    LabelEnd,
    /// The chapter is not in the part or volume above it.
    Leaves(Tier),
}

impl Sign {
    const ALL: [Self; 3] = [Self::LabelEnd, Self::Leaves(Tier::Part), Self::Leaves(Tier::Volume)];

    pub fn text(self) -> &'static str {
        match self {
            Self::LabelEnd => "\u{2063}\u{2063}",
            Self::Leaves(Tier::Part) => "\u{2064}",
            Self::Leaves(Tier::Volume) => "\u{2062}",
        }
    }

    /// In markup. Word hides a bookmark whose name starts with an underscore.
    pub fn name(self) -> &'static str {
        match self {
            Self::LabelEnd => "_label_end",
            Self::Leaves(Tier::Part) => "_leaves_part",
            Self::Leaves(Tier::Volume) => "_leaves_volume",
        }
    }

    /// Adds the sign called `name`, if there is one, to the `label` that it stands after.
    pub fn append(name: &str, label: &mut String) {
        // Each bookmark needs a name of its own, and so has a number.
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let sign = Self::ALL.into_iter().find(|own| own.name() == name && !label.trim().is_empty());
        label.extend(sign.map(Self::text));
    }

    pub fn uses(c: char) -> bool {
        matches!(c, '\u{2062}'..='\u{2064}')
    }
}

pub struct Stated {
    pub heading: Heading,
    pub leaves: Vec<Tier>,
}

impl Stated {
    pub fn read(line: &str) -> Option<Self> {
        let (label, mut rest) = line.trim().split_once(Sign::LabelEnd.text())?;
        let mut leaves = Vec::new();
        for tier in [Tier::Part, Tier::Volume] {
            if let Some(after) = rest.strip_prefix(Sign::Leaves(tier).text()) {
                leaves.push(tier);
                rest = after;
            }
        }
        // Sites watermark their text with longer runs of such characters.
        let is_invisible = |c| matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}');
        if !(1..=LONGEST_LABEL).contains(&label.chars().count())
            || label.ends_with(is_invisible)
            || rest.starts_with(is_invisible)
        {
            return None;
        }
        let title = JOINTS.iter().find_map(|joint| rest.strip_prefix(joint)).unwrap_or(rest);
        let named = Heading::standard(label)
            .filter(|own| own.style != Style::Extra)
            .unwrap_or_else(|| Heading::new(Style::Extra, None, label, ""));
        // An author who edits the file may type on either side of the sign.
        let title = format!("{} {title}", named.title).trim().to_owned();
        Some(Self { heading: Heading { title, ..named }, leaves })
    }
}
