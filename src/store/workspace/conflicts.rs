//! What sync tools, file managers and git leave among the Markdown files.

use std::io;

use super::BookFolder;
use crate::text::pattern;

// Syncthing, Dropbox, Nextcloud, Seafile, 坚果云, OneDrive on Windows, and `git mergetool`.
pattern!(
    CONFLICT_NAME,
    r"(?x) \.sync-conflict-\d | (?i:conflicted\ copy | conflict\ copy | SFConflict | NSConflict)
        | [-_(]\ ?(?i:conflict(ed)?)[-_\ ]?\d{4} | (冲突|衝突)的?(副本|文件|版本|複本) | 競合コピー
        | [-_(（](冲突|衝突)[-_\ ].*\d{4}
        | -(DESKTOP|LAPTOP)-[A-Z0-9]{5,} | _(BACKUP|BASE|LOCAL|REMOTE)_\d+"
);

// Endings that mean a copy only after the name of another file: ` (1)`, ` - 副本`, `-Ann's MacBook`.
pattern!(
    COPY_SUFFIX,
    r"(?xi) ^( \ ?\(\d+\) | \ \d | (\ -\ |\ ?的|\ ?の)(copy|副本|複製|コピー)(\ ?\(?\d+\)?)?
        | \ (copy|副本|拷贝)(\ \d+)? | -.*(macbook|imac|mac.mini|surface|thinkpad|\bpc\b|电脑).* )$"
);

/// Whether the name is one that only a conflict gives.
pub fn is_conflict_name(path: &str) -> bool {
    CONFLICT_NAME.is_match(path)
}

/// Whether `suffix`, added to another file's name, is how a copy of that file is named.
pub fn is_copy_suffix(suffix: &str) -> bool {
    COPY_SUFFIX.is_match(suffix)
}

impl BookFolder {
    /// Lets git keep the records of both sides in a merge, in a book whose rules forbid that.
    pub fn allow_git_merges(&self) -> io::Result<()> {
        const FILE: &str = ".gitattributes";
        const FORBIDDEN: &str = ".webnovel/chain/** -text -merge";
        let rules = self.read_bytes(FILE)?.and_then(|bytes| String::from_utf8(bytes).ok());
        let Some(rules) = rules.filter(|rules| rules.contains(FORBIDDEN)) else { return Ok(()) };
        let allowed = rules.replace(FORBIDDEN, ".webnovel/chain/** -text merge=union");
        self.replace(FILE, allowed.as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conflict_copies_are_told_from_titles_about_conflict() {
        for name in [
            "渡口.sync-conflict-20261230-101500-ABCDEFG.md",
            "ferry (Ann's conflicted copy 2026-12-30).md",
            "渡口 (小舟的冲突副本 2026-12-30).md",
            "渡口-冲突-台式机_20261230101500.md",
            "ferry_conflict-20261230-101500.md",
            "渡口-DESKTOP-4K2JQ9A.md",
            "渡口_REMOTE_4182.md",
        ] {
            assert!(is_conflict_name(name), "{name}");
        }
        for name in ["第0004章-冲突.md", "核心冲突.md", "0004-conflict.md", "新手副本.md"]
        {
            assert!(!is_conflict_name(name), "{name}");
        }
        for suffix in [" (1)", " 2", " - 副本 (2)", " copy", "的副本", "-Ann’s MacBook Air"]
        {
            assert!(is_copy_suffix(suffix), "{suffix}");
        }
        for suffix in ["副本", "（下）", "-北岸", "2"] {
            assert!(!is_copy_suffix(suffix), "{suffix}");
        }
    }
}
