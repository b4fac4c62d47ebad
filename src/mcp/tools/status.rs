use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Tool;
use crate::features::query::{Progress, lines};
use crate::features::status;
use crate::library::Result;
use crate::mcp::call::Call;
use crate::mcp::reply::Reply;
use crate::msg;
use crate::settings::Structure;
use crate::story::Scale;

#[derive(Deserialize, JsonSchema)]
pub struct Status {
    #[schemars(extend("x-joined" = true))]
    structure: Option<Structure>,
}

impl Tool for Status {
    const NAME: &str = "status";
    const DESCRIPTION: &str = "Progress, scale and a ranked to-do list.";
    const READ_ONLY: bool = true;
    const COMMON: &[&str] = &["asOf"];

    fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let status = call.read_as_of(status::status)?;
        let structure = self.structure.unwrap_or(call.presentation.structure);
        let (localizer, meta) = (call.localizer(), &status.meta);
        let scale = Scale::of(meta).filter(|_| structure != Structure::Off);

        let length = call.length(status.words);
        let percent = Scale::of(meta).map(|scale| status.words * 100 / scale.words.max(1));
        let totals = lines::joined([
            Some(call.say(msg!("status-totals", chapters = status.chapters, length = length))),
            (status.bare_words != status.words)
                .then(|| call.say(msg!("length-bare", count = status.bare_words))),
            percent.map(|percent| call.say(msg!("status-percent", percent = percent))),
            lines::labelled(localizer, msg!("label-extras"), Vec::from_iter(&status.extras)),
        ]);
        let table = match (scale, structure) {
            (Some(scale), Structure::Full) => {
                lines::scale_table(localizer, &[(msg!("scale-target"), scale)])
            }
            (Some(scale), _) => vec![lines::scale_summary(localizer, &scale, meta.language)],
            (None, _) => Vec::new(),
        };
        let shown = |progress: &&Progress| {
            structure == Structure::Full || progress.division.covers(status.next_chapter)
        };
        let parts: Vec<_> = status.parts.iter().collect();
        let volumes: Vec<_> = status.volumes.iter().filter(shown).collect();
        let divisions =
            parts.iter().chain(&volumes).map(|progress| lines::progress(localizer, progress));
        let todo: Vec<_> = status
            .todo
            .iter()
            .map(|item| (item.key.trim_start_matches("todo-"), localizer.say(item)))
            .collect();

        let fields = json!({
            "title": meta.title,
            "language": meta.language,
            "chapters": status.chapters,
            "words": status.words,
            "wordsWithoutPunctuation": status.bare_words,
            "nextChapter": status.next_chapter,
            "extras": status.extras,
            "scale": scale,
            "parts": parts,
            "volumes": volumes,
            "todo": todo.iter().map(|(kind, text)| json!({ "kind": kind, "text": text })).collect::<Vec<_>>(),
        });
        Ok(Reply::new(fields)
            .lines([format!("# {}", localizer.spell(&meta.title)), totals])
            .lines(table)
            .bullets(divisions)
            .line(format!("\n## {}", localizer.say(&msg!("todo"))))
            .lines(todo.iter().zip(1..).map(|((_, text), rank)| format!("{rank}. {text}"))))
    }
}
