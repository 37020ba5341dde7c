//! Tab-separated files: compressed ones without a header, and plain ones with one.

use std::error::Error;
use std::fs;
use std::path::Path;

pub struct Corpus(String);

impl Corpus {
    pub fn read(folder: &Path, files: &[&str]) -> Result<Self, String> {
        let read = |file: &&str| {
            let path = folder.join(file);
            rows_of(&path).map_err(|error| format!("{}: {error}", path.display()))
        };
        files.iter().map(read).collect::<Result<_, _>>().map(Self)
    }

    /// The first `N` fields of each row. Those that a row lacks are empty.
    pub fn rows<const N: usize>(&self) -> impl Iterator<Item = [&str; N]> {
        self.0.lines().filter(|line| !line.is_empty()).map(|line| {
            let mut fields = line.split('\t');
            std::array::from_fn(|_| fields.next().unwrap_or(""))
        })
    }
}

fn rows_of(path: &Path) -> Result<String, Box<dyn Error>> {
    if path.extension().is_some_and(|extension| extension == "xz") {
        let mut text = Vec::new();
        lzma_rs::xz_decompress(&mut &fs::read(path)?[..], &mut text)?;
        return Ok(String::from_utf8(text)? + "\n");
    }
    let text = fs::read_to_string(path)?;
    Ok(text.split_once('\n').map_or("", |(_header, rows)| rows).to_owned() + "\n")
}
