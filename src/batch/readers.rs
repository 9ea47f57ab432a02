//! Pages that are read outside the batch's own memory, as in a browser's workers.

use crate::finding::Source;
use crate::finding::error::Result;
use crate::read::page_result::PageResult;

/// One page of a file, or one part of a text.
#[derive(Debug)]
pub struct Request<'a> {
    /// It has no page for a text.
    pub source: &'a Source,
    /// The hash of the file.
    pub hash: &'a str,
    /// The whole file, or that part of the text.
    pub content: &'a [u8],
}

/// What reads the pages of a batch, in place of its threads. It is told no kind and no options.
pub trait Readers {
    /// How many pages it reads at once.
    fn count(&self) -> usize;

    /// Begins to read at once, and not only when the answer is awaited.
    fn read(&self, request: Request) -> impl Future<Output = Result<PageResult>> + use<Self>;

    /// Is told each file before the batch opens it. Where a panic cannot be caught, that tells
    /// which file caused it.
    fn note_opening(&self, name: &str);

    /// Lets other work on this thread have its turn.
    fn pause(&self) -> impl Future<Output = ()>;
}
