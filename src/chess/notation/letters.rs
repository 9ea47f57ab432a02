//! The letters that languages give to pieces and files.

use std::str::FromStr;
use std::sync::LazyLock;

use shakmaty::{File, Role};

use super::symbols::fold;
use crate::finding::error::Error;

const ROLES: [Role; 5] = [Role::King, Role::Queen, Role::Rook, Role::Bishop, Role::Knight];

type Spelling = (Role, Vec<char>);

/// A set of piece letters.
///
/// ```
/// use scanmate::Letters;
///
/// let german: Letters = "de".parse()?;
/// assert_eq!(german.name(), "German");
/// // A set of your own: king, queen, rook, bishop, knight.
/// let own: Letters = "K D T L Sp".parse()?;
/// assert_eq!(own.code(), "custom");
/// # Ok::<(), scanmate::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Letters {
    code: String,
    name: String,
    /// Every spelling, the usual one of each role first.
    spellings: Vec<(Role, String)>,
    /// The same without look-alikes, for reading.
    pub(super) folded: Vec<Spelling>,
    /// The letters for a to h, where a language has its own.
    local_files: Option<[char; 8]>,
    pub(super) uses_local_files: bool,
}

impl Letters {
    /// Every built-in set.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Letters>> = LazyLock::new(|| {
            let rows = include_str!("letters.tsv").lines().filter(|line| !line.starts_with('#'));
            rows.map(|row| Letters::from_row(row).expect("every row of letters.tsv is well formed"))
                .collect()
        });
        &ALL
    }

    /// The set's code, such as `de`.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// The set's name in English.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn english() -> &'static Self {
        &Self::all()[0]
    }

    pub(crate) fn figurines() -> &'static Self {
        static FIGURINES: LazyLock<&Letters> = LazyLock::new(|| {
            Letters::all()
                .iter()
                .find(|letters| letters.code == "fig")
                .expect("letters.tsv has figurines")
        });
        &FIGURINES
    }

    /// The sets to try on an unknown score: each only once, and with either kind of file letters.
    pub(crate) fn distinct() -> &'static [Self] {
        static DISTINCT: LazyLock<Vec<Letters>> = LazyLock::new(|| {
            let mut distinct: Vec<Letters> = Vec::new();
            for letters in Letters::all().iter().flat_map(Letters::variants) {
                let covers = |known: &Letters| {
                    known.files() == letters.files()
                        && letters.folded.iter().all(|spelling| known.folded.contains(spelling))
                };
                if !distinct.iter().any(covers) {
                    distinct.push(letters);
                }
            }
            distinct
        });
        &DISTINCT
    }

    /// This set with Latin files, and with its own if it has any.
    pub(crate) fn variants(&self) -> Vec<Self> {
        let local = self.local_files.map(|_| Self { uses_local_files: true, ..self.clone() });
        std::iter::once(self.clone()).chain(local).collect()
    }

    /// A row of `letters.tsv`.
    fn from_row(row: &str) -> Option<Self> {
        let mut columns = row.split('\t');
        let code = columns.next()?.to_owned();
        let name = columns.next()?.to_owned();
        let pieces: [&str; 5] =
            columns.next()?.split_whitespace().collect::<Vec<_>>().try_into().ok()?;
        let pawn = columns.next().map(|pawn| (Role::Pawn, pawn));
        let mut spellings: Vec<(Role, String)> = Vec::new();
        for (role, all) in ROLES.into_iter().zip(pieces).chain(pawn) {
            for spelling in all.split('/').filter(|spelling| !spelling.is_empty()) {
                spellings.push((role, spelling.to_owned()));
            }
        }
        let local_files = match columns.next() {
            Some(files) => Some(files.chars().collect::<Vec<_>>().try_into().ok()?),
            None => None,
        };
        let folded = spellings
            .iter()
            .map(|(role, spelling)| (*role, spelling.chars().map(fold).collect()))
            .collect();
        Some(Self { code, name, spellings, folded, local_files, uses_local_files: false })
    }

    /// A set that is given by its letters.
    fn custom(text: &str) -> Option<Self> {
        let mut parts: Vec<String> =
            text.split([' ', ',']).filter(|part| !part.is_empty()).map(str::to_owned).collect();
        if parts.len() == 1 && !text.chars().any(char::is_lowercase) {
            parts = parts[0].chars().map(String::from).collect();
        }
        let has_repeats = (0..parts.len()).any(|at| parts[..at].contains(&parts[at]));
        let has_digits = text.contains(|symbol: char| symbol.is_ascii_digit());
        if has_repeats || has_digits || !matches!(parts.len(), 5 | 6) {
            return None;
        }
        let (pieces, pawn) = parts.split_at(ROLES.len());
        Self::from_row(&format!("custom\tCustom\t{}\t{}", pieces.join(" "), pawn.concat()))
    }

    /// The usual letter of a piece; for a pawn it may be empty.
    pub(crate) fn of(&self, role: Role) -> &str {
        self.spellings.iter().find(|(own, _)| *own == role).map_or("", |(_, spelling)| spelling)
    }

    fn files(&self) -> [char; 8] {
        match self.local_files {
            Some(files) if self.uses_local_files => files,
            _ => ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'],
        }
    }

    pub(crate) fn of_file(&self, file: File) -> char {
        self.files()[file as usize]
    }

    /// The file that a folded character names.
    pub(super) fn file(&self, symbol: char) -> Option<File> {
        if self.uses_local_files
            && let Some(index) = self.files().iter().position(|&own| fold(own) == symbol)
        {
            return Some(File::new(index as u32));
        }
        File::from_char(symbol)
    }

    pub(crate) fn starts_with_pawn(&self, folded: &[char]) -> bool {
        self.folded
            .iter()
            .any(|(role, spelling)| *role == Role::Pawn && folded.starts_with(spelling))
    }

    /// Whether the set has its own letters for files, and none of them is among the folded `used`.
    pub(crate) fn lacks_its_files(&self, used: &[char]) -> bool {
        self.uses_local_files
            && !used.iter().any(|&symbol| !symbol.is_ascii() && self.file(symbol).is_some())
    }

    /// The spellings that can occur in a score with these folded letters, or `None` if the set
    /// lacks one of them. Two sets with the same view read that score alike.
    pub(crate) fn view_of(
        &self,
        used: &[char],
        has_gaps: bool,
    ) -> Option<(Vec<&Spelling>, [char; 8])> {
        let occurs = |symbol: &char| used.contains(symbol) || symbol.is_ascii_lowercase();
        let is_known = |&symbol: &char| {
            matches!(symbol, 'q' | 'r' | 'n')
                || self.file(symbol).is_some()
                || self.folded.iter().any(|(_, spelling)| spelling.contains(&symbol))
        };
        let spellings = self.folded.iter().filter(|(_, spelling)| {
            spelling.iter().all(occurs)
                || has_gaps && spelling.iter().any(|symbol| used.contains(symbol))
        });
        if !used.iter().all(is_known) {
            return None;
        }
        Some((spellings.collect(), self.files()))
    }
}

impl FromStr for Letters {
    type Err = Error;

    /// Takes a code such as `de`, a name such as `german`, or the letters of king, queen, rook,
    /// bishop and knight, and perhaps the pawn: `KDTLS`, or apart, as in `Kr,F,L,S,K`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let is_named = |set: &&Self| {
            set.code.eq_ignore_ascii_case(text) || set.name.eq_ignore_ascii_case(text)
        };
        if let Some(known) = Self::all().iter().find(is_named) {
            return Ok(known.clone());
        }
        if text == "figurine" {
            return Ok(Self::figurines().clone());
        }
        Self::custom(text).ok_or_else(|| {
            Error::Invalid(format!(
                "{text:?} is neither a language code such as de, nor five different letters for \
king, queen, rook, bishop and knight such as KDTLS"
            ))
        })
    }
}
