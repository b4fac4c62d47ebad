//! How a call names a document.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call::needed;
use crate::features::documents::Target;
use crate::library::{Error, Result};
use crate::msg;
use crate::story::ChapterName;
use crate::text::fold;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Scope {
    Master,
    Part,
    PartSummary,
    Volume,
    VolumeSummary,
    Chapter,
    Setting,
    Text,
    Note,
}

/// The arguments that say which one. A scope takes those that it needs.
pub struct Naming<'a> {
    pub chapter: &'a mut Option<ChapterName>,
    pub part: &'a mut Option<u32>,
    pub volume: &'a mut Option<u32>,
    pub name: &'a mut Option<String>,
    pub date: &'a mut Option<String>,
}

impl Scope {
    pub fn target(self, naming: Naming<'_>) -> Result<Target> {
        Ok(match self {
            Self::Master => Target::Master,
            Self::Part => Target::Part(needed(naming.part, "part")?),
            Self::PartSummary => Target::PartSummary(needed(naming.part, "part")?),
            Self::Volume => Target::Volume(needed(naming.volume, "volume")?),
            Self::VolumeSummary => Target::VolumeSummary(needed(naming.volume, "volume")?),
            Self::Chapter => Target::Outline(needed(naming.chapter, "chapter")?),
            Self::Text => Target::Text(needed(naming.chapter, "chapter")?),
            Self::Setting => Target::Setting(needed(naming.name, "name")?),
            Self::Note if naming.date.is_none() && naming.name.is_some() => {
                Target::Memo(needed(naming.name, "name")?)
            }
            Self::Note => {
                Target::Note(naming.date.take().map(|date| parse_date(&date)).transpose()?)
            }
        })
    }
}

fn parse_date(text: &str) -> Result<jiff::civil::Date> {
    let folded = fold(text);
    let mut parts = folded.trim_end_matches('日').split(['-', '/', '.', '年', '月']);
    let mut read = || {
        let year = parts.next().filter(|year| year.len() == 4)?.parse().ok()?;
        let date =
            jiff::civil::Date::new(year, parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        date.ok().filter(|_| parts.next().is_none())
    };
    read().ok_or_else(|| Error::arguments(vec![msg!("bad-date", given = text)]))
}
