//! Where results go: standard output, or a file that appears whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

pub enum Destination {
    /// Standard output, a pipe or a device.
    Stream(Box<dyn Write>),
    /// A draft beside the file that it will replace.
    Draft(NamedTempFile, PathBuf),
}

impl Destination {
    pub fn open(path: Option<&Path>) -> io::Result<Self> {
        let Some(path) = path.filter(|path| *path != Path::new("-")) else {
            return Ok(Self::Stream(Box::new(BufWriter::new(io::stdout()))));
        };
        if path.exists() && !path.is_file() {
            return Ok(Self::Stream(Box::new(File::create(path)?)));
        }
        // A link is written through, not replaced.
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        let folder =
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new()
            .prefix(".scanmate-")
            .make_in(folder, |draft| File::create_new(draft))
            .map_err(|error| io::Error::from(error.kind()))?;
        if let Ok(old) = path.metadata() {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self::Draft(draft, path))
    }

    /// Puts the file in place, under its own name with `suffix` added.
    pub fn finish(self, suffix: &str) -> io::Result<()> {
        let Self::Draft(draft, path) = self else { return Ok(()) };
        let mut name = path.into_os_string();
        name.push(suffix);
        draft.as_file().sync_all()?;
        draft.persist(name).map(drop).map_err(|failure| failure.error)
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stream(stream) => stream.write(bytes),
            Self::Draft(draft, _) => draft.as_file_mut().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Stream(stream) => stream.flush(),
            Self::Draft(..) => Ok(()),
        }
    }
}
