//! Writing the server's instructions as files, for agents that read those.

use std::fs;
use std::path::PathBuf;

use serde_json::json;
use strum::VariantArray;

use super::Context;
use super::outcome::{Failure, Outcome, Result};
use crate::features::documents::library_guide;
use crate::guide::{Prompt, Skill, handout};
use crate::library::Code;
use crate::text::Language;

#[derive(clap::Args)]
pub struct Skills {
    /// The folder to write to, such as .claude/skills
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    #[arg(long, value_enum, default_value = "en")]
    language: GuideLanguage,
    /// Replace files that have other content
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum GuideLanguage {
    En,
    #[value(alias = "zh-Hans")]
    Zh,
    #[value(name = "zh-Hant")]
    ZhHant,
}

impl Skills {
    pub(super) fn run(&self, context: &Context) -> Result<Outcome> {
        let language = match self.language {
            GuideLanguage::En => Language::English,
            GuideLanguage::Zh => Language::Simplified,
            GuideLanguage::ZhHant => Language::Traditional,
        };
        let guide = library_guide(&context.settings.root, language);
        let skills = Skill::VARIANTS
            .iter()
            .map(|skill| (format!("{}/SKILL.md", skill.name()), skill.file(&guide)));
        let texts = [
            ("AGENTS.snippet.md".to_owned(), format!("## webnovel\n\n{}", handout(&guide, &[]))),
            ("paste.txt".to_owned(), handout(&guide, Prompt::VARIANTS)),
        ];
        let files = skills
            .chain(texts)
            .map(|(name, text)| (self.out.join(name), format!("{}\n", text.trim_end())));
        let files: Vec<_> = files.collect();
        let differs = |(path, text): &&(PathBuf, String)| {
            fs::read(path).is_ok_and(|old| old != text.as_bytes())
        };
        if let Some((path, _)) = files.iter().find(differs).filter(|_| !self.force) {
            let message = format!("{} has other content, and nothing was written", path.display());
            return Err(Failure::new(Code::Conflict, message, "Add --force to replace it."));
        }
        for (path, text) in &files {
            fs::create_dir_all(path.parent().unwrap_or(&self.out))?;
            fs::write(path, text)?;
        }
        let paths: Vec<_> = files.iter().map(|(path, _)| path.display().to_string()).collect();
        Ok(Outcome::new(paths.join("\n"), json!({ "files": paths })))
    }
}
