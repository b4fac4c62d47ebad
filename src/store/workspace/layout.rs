//! Which file holds which document.

use crate::story::{ChapterName, DocumentKey, Folders};

const MAX_STEM_LEN: usize = 40;

/// The path of a document within its book. `chapter` and `title` name a chapter's documents.
pub fn document_path(
    folders: Folders,
    key: &DocumentKey,
    chapter: Option<&ChapterName>,
    title: Option<&str>,
) -> String {
    let chinese = folders == Folders::Chinese;
    let [text, drafts, outline, chapters, parts, volumes, settings, journal] =
        document_folders(folders);
    let name = match chapter {
        Some(ChapterName::Number(number)) if chinese => format!("第{number:04}章"),
        Some(ChapterName::Number(number)) => format!("{number:04}"),
        Some(ChapterName::Label(label)) => stem(&label.replace('_', " "), chinese),
        None => String::new(),
    };
    let title = title.map(|title| stem(title, chinese)).filter(|title| !title.is_empty());
    match key {
        DocumentKey::Text(_) => match title {
            // With a hyphen, Interlude titled One would be the file of Interlude One.
            Some(title) if chapter.is_some_and(|chapter| chapter.number().is_none()) => {
                format!("{text}/{name}_{title}.md")
            }
            Some(title) => format!("{text}/{name}-{title}.md"),
            None => format!("{text}/{name}.md"),
        },
        DocumentKey::Draft(_) => format!("{drafts}/{name}.md"),
        DocumentKey::Outline(_) => format!("{chapters}/{name}.md"),
        DocumentKey::Master if chinese => format!("{outline}/总纲.md"),
        DocumentKey::Master => format!("{outline}/master.md"),
        DocumentKey::Part(number) if chinese => format!("{parts}/第{number}部.md"),
        DocumentKey::Part(number) => format!("{parts}/part-{number}.md"),
        DocumentKey::PartSummary(number) if chinese => format!("{parts}/第{number}部-总结.md"),
        DocumentKey::PartSummary(number) => format!("{parts}/part-{number}-summary.md"),
        DocumentKey::Volume(number) if chinese => format!("{volumes}/第{number}卷.md"),
        DocumentKey::Volume(number) => format!("{volumes}/volume-{number}.md"),
        DocumentKey::VolumeSummary(number) if chinese => format!("{volumes}/第{number}卷-总结.md"),
        DocumentKey::VolumeSummary(number) => format!("{volumes}/volume-{number}-summary.md"),
        DocumentKey::Setting(name) => format!("{settings}/{}.md", file_stem(name)),
        DocumentKey::Memo(name) => format!("{journal}/{}.md", file_stem(name)),
        DocumentKey::Note(date) => format!("{journal}/{date}.md"),
    }
}

/// The folders of prose, drafts, the master outline, chapter, part and volume outlines, settings
/// and the journal.
pub fn document_folders(folders: Folders) -> [&'static str; 8] {
    match folders {
        Folders::Chinese => {
            ["正文", "草稿", "大纲", "大纲/章纲", "大纲/部纲", "大纲/卷纲", "设定集", "手记"]
        }
        Folders::English => [
            "chapters",
            "drafts",
            "outline",
            "outline/chapters",
            "outline/parts",
            "outline/volumes",
            "settings",
            "journal",
        ],
    }
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn stem(text: &str, keep_spelling: bool) -> String {
    if keep_spelling {
        return file_stem(text);
    }
    let text = text.to_lowercase().replace(['\'', '’'], "");
    let words: Vec<&str> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    file_stem(&words.join("-"))
}

/// `text` as one file name that Windows accepts too. It may come out empty.
pub fn file_stem(text: &str) -> String {
    const DEVICES: [&str; 4] = ["con", "prn", "aux", "nul"];
    let forbidden = |c: char| c.is_control() || r#"<>:"/\|?*"#.contains(c);
    let text = crate::text::one_line(&text.replace(forbidden, " "));
    let stem: String =
        text.trim_start_matches(['.', ' ', '~', '#']).chars().take(MAX_STEM_LEN).collect();
    let stem = stem.trim_end_matches(['.', ' ', '-']);
    let base = stem.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let numbered = base.len() == 4 && (base.starts_with("com") || base.starts_with("lpt"));
    if DEVICES.contains(&base.as_str())
        || (numbered && base.ends_with(|c: char| c.is_ascii_digit()))
    {
        return format!("_{stem}");
    }
    stem.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::story::ChapterId;

    #[test]
    fn titles_become_names_that_windows_accepts() {
        let path = |folders, title| {
            document_path(
                folders,
                &DocumentKey::Text(ChapterId(9)),
                Some(&ChapterName::Number(1)),
                Some(title),
            )
        };
        assert_eq!(path(Folders::Chinese, "夜航"), "正文/第0001章-夜航.md");
        assert_eq!(path(Folders::Chinese, "../生/死:谁?."), "正文/第0001章-生 死 谁.md");
        assert_eq!(path(Folders::Chinese, "???"), "正文/第0001章.md");
        assert_eq!(
            path(Folders::English, "Night's Passage: Two."),
            "chapters/0001-nights-passage-two.md"
        );
        assert_eq!(file_stem("COM1"), "_COM1");
    }
}
