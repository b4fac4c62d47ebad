//! The zip of XML files that EPUB and DOCX both are.

use std::borrow::Cow;
use std::io::{self, Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// XML has no way to write a control character.
pub fn xml(text: &str) -> Cow<'_, str> {
    let is_forbidden = |c: char| (c < ' ' && c != '\t') || c == '\u{fffe}' || c == '\u{ffff}';
    match text.contains(is_forbidden) {
        true => quick_xml::escape::escape(text.replace(is_forbidden, "\u{fffd}")),
        false => quick_xml::escape::escape(text),
    }
}

pub struct Package(ZipWriter<Cursor<Vec<u8>>>);

impl Package {
    pub fn new() -> Self {
        Self(ZipWriter::new(Cursor::new(Vec::new())))
    }

    pub fn add(&mut self, name: &str, content: &str) -> io::Result<()> {
        // An EPUB is recognised by the bytes of this file.
        let method = if name == "mimetype" {
            CompressionMethod::Stored
        } else {
            CompressionMethod::Deflated
        };
        self.0.start_file(name, SimpleFileOptions::default().compression_method(method))?;
        self.0.write_all(content.as_bytes())
    }

    pub fn add_xml(&mut self, name: &str, root: &str) -> io::Result<()> {
        self.add(name, &format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{root}\n"))
    }

    pub fn finish(self) -> io::Result<Vec<u8>> {
        Ok(self.0.finish()?.into_inner())
    }
}
