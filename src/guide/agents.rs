//! The prompts and skills that tell a model how to use the server, built from `agent.md`.

use strum::VariantArray;

use super::Guide;
use crate::story::vocabulary;

/// The slices that describe the server and its main loop.
const COMMON: [&str; 2] = ["agent.server", "agent.loop"];

vocabulary!(Prompt { Init, Plan, Write, Review, Query, Learn });
vocabulary!(Skill { Writer, Reviewer, Craft });

pub(super) fn slices() -> impl Iterator<Item = String> {
    let prompts = Prompt::VARIANTS.iter().map(|prompt| prompt.slice());
    let skills = Skill::VARIANTS.iter().map(|skill| skill.slice());
    COMMON.map(str::to_owned).into_iter().chain(prompts).chain(skills)
}

impl Prompt {
    pub fn name(self) -> String {
        format!("webnovel-{self}")
    }

    fn slice(self) -> String {
        format!("agent.{self}")
    }

    pub fn description(self, guide: &Guide) -> &str {
        title(guide, &self.slice())
    }

    pub fn text(self, guide: &Guide) -> String {
        let text = guide.text(&self.slice());
        match self {
            Self::Query | Self::Learn => text.to_owned(),
            _ => format!("{text}\n\n{}", guide.text("agent.loop")),
        }
    }
}

impl Skill {
    pub fn name(self) -> String {
        format!("webnovel-{self}")
    }

    fn slice(self) -> String {
        format!("agent.{self}")
    }

    /// The content of its SKILL.md.
    pub fn file(self, guide: &Guide) -> String {
        let (id, name) = (self.slice(), self.name());
        let (description, text) = (serde_json::Value::from(title(guide, &id)), guide.text(&id));
        let rest = match self {
            Self::Writer => handout(guide, Prompt::VARIANTS),
            Self::Reviewer => handout(guide, &[Prompt::Review, Prompt::Query]),
            Self::Craft => String::new(),
        };
        format!("---\nname: {name}\ndescription: {description}\n---\n\n{text}\n\n{rest}")
    }
}

/// The server and its loop, then each of `prompts` under its title.
pub fn handout(guide: &Guide, prompts: &[Prompt]) -> String {
    let sections = prompts.iter().map(|prompt| {
        format!("### {}\n\n{}", prompt.description(guide), guide.text(&prompt.slice()))
    });
    let common = COMMON.iter().map(|id| guide.text(id).to_owned());
    common.chain(sections).collect::<Vec<_>>().join("\n\n")
}

fn title<'g>(guide: &'g Guide, id: &str) -> &'g str {
    guide.slice(id).map_or("", |slice| &slice.title)
}
