//! oh-story's outlines. A chapter's keeps its number when the prose is split, so titles decide.

use std::collections::BTreeMap;

use crate::manuscript::Result;
use crate::manuscript::files::stem;
use crate::manuscript::heading::{Heading, Style};
use crate::manuscript::projects::Project;
use crate::manuscript::projects::markdown::{Section, bare};
use crate::msg;
use crate::story::DocumentKey;
use crate::text::name_key;

pub fn read(project: &mut Project<'_>) -> Result<()> {
    project.document("大纲/大纲.md", DocumentKey::Master)?;
    let mut chapters = BTreeMap::new();
    for path in project.unread_files("大纲/", "md") {
        let name =
            stem(path).trim_start_matches("卷纲").trim_start_matches("细纲").replace('_', " ");
        let Some(Heading { style, number: Some(number), title, .. }) =
            Heading::read(name.trim(), Some(1))
        else {
            continue;
        };
        match style {
            Style::Chapter => _ = chapters.entry(number).or_insert((path, title)),
            Style::Volume => {
                let text = project.text(path)?.unwrap_or_default();
                let heading = text.lines().next().unwrap_or_default().trim_matches(['#', ' ']);
                project.volume(number, &Section { heading, text: &text });
            }
            _ => {}
        }
    }
    let (mut previous, mut moved) = ((0, 0), Vec::new());
    for (number, (path, title)) in chapters {
        let is_titled =
            |other: &str| !title.is_empty() && name_key(bare(other)) == name_key(bare(&title));
        let later = project.chapters.range(previous.1 + 1..);
        let mut written = later.filter(|(_, piece)| piece.title.as_deref().is_some_and(is_titled));
        let first =
            written.next().map_or(previous.1.saturating_add(number - previous.0), |(at, _)| *at);
        // The prose may be in parts: 热风（上）, 热风（下）.
        let last = written.fold(first, |last, (at, _)| if *at == last + 1 { *at } else { last });
        previous = (number, last);
        moved.extend((first != number).then(|| format!("{number} → {first}")));
        let text = project.text(path)?;
        project.book.lore.outlines.extend(text.map(|text| (first, text)));
    }
    let (count, first) = (moved.len(), moved.into_iter().next());
    project
        .book
        .notices
        .extend(first.map(|first| msg!("project-outlines-moved", count = count, first = first)));
    Ok(())
}
