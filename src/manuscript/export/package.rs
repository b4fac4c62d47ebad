//! The zip of XML files that EPUB and DOCX both are.

use std::borrow::Cow;
use std::io::{self, Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub fn xml(text: &str) -> Cow<'_, str> {
    // XML cannot hold these two. Other control characters were removed as invisible.
    const FEEDS: [char; 2] = ['\u{b}', '\u{c}'];
    match text.contains(FEEDS) {
        true => quick_xml::escape::escape(text.replace(FEEDS, " ")),
        false => quick_xml::escape::escape(text),
    }
}

pub struct Package(ZipWriter<Cursor<Vec<u8>>>);

impl Package {
    pub fn new() -> Self {
        Self(ZipWriter::new(Cursor::new(Vec::new())))
    }

    pub fn add(&mut self, name: &str, content: &str) -> io::Result<()> {
        // Readers recognise an EPUB by this file's uncompressed bytes.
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
