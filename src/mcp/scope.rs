//! How a call names a document.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call::{bad_argument, needed};
use crate::features::documents::Target;
use crate::library::Result;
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

/// The arguments that identify a document. Each scope takes the ones that it needs.
pub struct TargetArguments<'a> {
    pub chapter: &'a mut Option<ChapterName>,
    pub part: &'a mut Option<u32>,
    pub volume: &'a mut Option<u32>,
    pub name: &'a mut Option<String>,
    pub date: &'a mut Option<String>,
}

impl Scope {
    pub fn target(self, arguments: TargetArguments<'_>) -> Result<Target> {
        Ok(match self {
            Self::Master => Target::Master,
            Self::Part => Target::Part(needed(arguments.part, "part")?),
            Self::PartSummary => Target::PartSummary(needed(arguments.part, "part")?),
            Self::Volume => Target::Volume(needed(arguments.volume, "volume")?),
            Self::VolumeSummary => Target::VolumeSummary(needed(arguments.volume, "volume")?),
            Self::Chapter => Target::Outline(needed(arguments.chapter, "chapter")?),
            Self::Text => Target::Text(needed(arguments.chapter, "chapter")?),
            Self::Setting => Target::Setting(needed(arguments.name, "name")?),
            Self::Note if arguments.date.is_none() && arguments.name.is_some() => {
                Target::Memo(needed(arguments.name, "name")?)
            }
            Self::Note => {
                Target::Note(arguments.date.take().map(|date| parse_date(&date)).transpose()?)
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
    read().ok_or_else(|| bad_argument(msg!("bad-date", given = text)))
}
