//! The DIMACS formats CNF and WCNF, in the layouts that published benchmarks really use.

use std::fmt::{self, Display};
use std::io::BufRead;
use std::path::Path;

use super::compression::read_expanded;
use super::format::{content_lines, words};
use super::literal::parse_literal;
use super::weighted::Weight;
use super::{Format, Formula, Literal, WeightedFormula};
use crate::files::decode_text;
use crate::{Error, Result, files};

const EXPECTED_HEADER: &str = "expected the header `p cnf VARIABLES CLAUSES`";
const EXPECTED_WCNF_HEADER: &str = "expected the header `p wcnf VARIABLES CLAUSES [TOP]`";

impl WeightedFormula {
    /// Reads CNF, and also WCNF: with the header `p wcnf`, or in the form of 2022, which has none.
    /// `relaxed` is as in [`Formula::read_relaxed`]. A file with no header that could be either
    /// must be named `.wcnf`, and is otherwise refused.
    pub fn read(path: &Path, relaxed: bool) -> Result<Self> {
        Self::read_as(path, relaxed, None)
    }

    /// As [`Self::read`], believing `format` and not the file's name.
    pub(crate) fn read_as(path: &Path, relaxed: bool, format: Option<Format>) -> Result<Self> {
        // Weighted formulas are published under the name `.cnf` too.
        let format = format.or(Format::of_name(path).filter(|&named| named == Format::Wcnf));
        files::read(path, |input| Reader::read(input, relaxed, format))
    }

    fn into_plain(self) -> Result<Formula> {
        match self.weights {
            None => Ok(self.formula),
            Some(_) => Err(Error::input("expected CNF, but this is WCNF, which has weights")),
        }
    }
}

impl Formula {
    /// Reads a DIMACS CNF file, which may be compressed by gzip, bzip2, xz, lzma or zstd. `-` is
    /// standard input. Fails if the header disagrees with the clauses, and on WCNF, which
    /// [`WeightedFormula::read`] takes.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_plain(path, false)
    }

    /// As [`Self::read`], but believes the clauses: the header may be wrong or missing, and the
    /// last clause may lack its 0. A file with no header that could be WCNF must be named `.cnf`.
    pub fn read_relaxed(path: &Path) -> Result<Self> {
        Self::read_plain(path, true)
    }

    fn read_plain(path: &Path, relaxed: bool) -> Result<Self> {
        let problem = WeightedFormula::read_as(path, relaxed, Format::of_name(path))?;
        problem.into_plain().map_err(|error| error.in_file(path))
    }

    /// As [`Self::read`], from the bytes of a file.
    pub fn parse(mut bytes: &[u8]) -> Result<Self> {
        Reader::read(&mut bytes, false, Some(Format::Cnf))?.into_plain()
    }

    /// The DIMACS text, with ` / ` between its lines.
    pub(crate) fn to_one_line(&self) -> String {
        self.to_string().trim_end().replace('\n', " / ")
    }

    /// The inverse of [`Self::to_one_line`].
    pub(crate) fn from_one_line(text: &str) -> Result<Self> {
        Self::parse(text.replace('/', "\n").as_bytes())
    }
}

impl Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "p cnf {} {}", self.variables, self.clauses.len())?;
        for clause in &self.clauses {
            clause.iter().try_for_each(|literal| write!(f, "{literal} "))?;
            writeln!(f, "0")?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Header {
    line: usize,
    variables: usize,
    clauses: usize,
    /// In WCNF, the least weight of a hard clause.
    top: Option<u64>,
}

#[derive(Default)]
struct Reader {
    relaxed: bool,
    is_weighted: bool,
    header: Option<Header>,
    clauses: Vec<Vec<Literal>>,
    open_clause: Vec<Literal>,
    /// In WCNF, a weight for each clause, and one more while a clause is open.
    weights: Vec<Weight>,
    /// In WCNF, the first line that ends inside a clause.
    first_open_line: Option<usize>,
    literals: usize,
    highest_variable: usize,
    /// The last line that held part of a clause.
    last_line: usize,
    /// Whether SATLIB's closing `%` has been read.
    ended: bool,
}

impl Reader {
    fn read(
        input: &mut dyn BufRead,
        relaxed: bool,
        stated: Option<Format>,
    ) -> Result<WeightedFormula> {
        let text = decode_text(read_expanded(input)?)?;
        let is_weighted = Format::of_text(&text, stated)? == Format::Wcnf;
        let mut reader = Self { relaxed, is_weighted, ..Self::default() };
        for (line, text) in content_lines(&text) {
            reader.read_line(line, text).map_err(|error| on_line(line, error))?;
        }
        reader.finish()
    }

    fn read_line(&mut self, line: usize, text: &str) -> Result<()> {
        if text.starts_with('p') {
            return self.read_header(line, &words(text).take(6).collect::<Vec<_>>());
        }
        words(text).try_for_each(|word| self.read_word(line, word))
    }

    fn read_header(&mut self, line: usize, words: &[&str]) -> Result<()> {
        if self.header.is_some() || self.last_line > 0 {
            return Err(Error::input("a header may stand only once, before the clauses"));
        }
        let expected = if self.is_weighted { EXPECTED_WCNF_HEADER } else { EXPECTED_HEADER };
        let (variables, clauses, top) = match words {
            ["p", "cnf" | "wcnf", variables, clauses] => (variables, clauses, None),
            ["p", "wcnf", variables, clauses, top] => (variables, clauses, Some(top.parse())),
            _ => return Err(Error::input(expected)),
        };
        let (Ok(variables), Ok(clauses), Ok(top)) =
            (variables.parse(), clauses.parse(), top.transpose())
        else {
            return Err(Error::input(expected));
        };
        Formula::check_size(variables, if self.relaxed { 0 } else { clauses }, 0)?;
        self.header = Some(Header { line, variables, clauses, top });
        Ok(())
    }

    fn read_word(&mut self, line: usize, word: &str) -> Result<()> {
        if self.header.is_none() && !self.relaxed && !self.is_weighted {
            return Err(Error::input(EXPECTED_HEADER));
        }
        match (self.ended, word) {
            (_, "%") | (true, "0") => {
                self.ended = true;
                return Ok(());
            }
            (true, _) => return Err(Error::input("the formula goes on after the % that ends it")),
            (false, _) => {}
        }
        let previous_line = std::mem::replace(&mut self.last_line, line);
        if self.is_weighted && self.open_weight().is_none() {
            return self.read_weight(word);
        }
        if self.is_weighted && previous_line < line {
            if self.has_stray_zero() {
                return Err(Error::input("the 0 before this line may be stray or a weight"));
            }
            self.first_open_line.get_or_insert(previous_line);
        }
        match parse_literal(word)? {
            None => self.clauses.push(std::mem::take(&mut self.open_clause)),
            Some(literal) => self.add(literal)?,
        }
        Formula::check_size(0, self.clauses.len(), self.literals)
    }

    fn read_weight(&mut self, word: &str) -> Result<()> {
        let top = self.header.and_then(|header| header.top);
        self.weights.push(match word.parse()? {
            Weight::Soft(weight) if top.is_some_and(|top| weight >= top) => Weight::Hard,
            weight => weight,
        });
        Ok(())
    }

    fn open_weight(&self) -> Option<Weight> {
        self.weights.get(self.clauses.len()).copied()
    }

    /// Whether a 0 stands where a weight should, with nothing after it.
    fn has_stray_zero(&self) -> bool {
        self.open_weight() == Some(Weight::Soft(0)) && self.open_clause.is_empty()
    }

    fn add(&mut self, literal: Literal) -> Result<()> {
        let variable = literal.variable() + 1;
        if let Some(Header { variables, .. }) = self.header
            && variable > variables
            && !self.relaxed
        {
            return Err(mismatch(format!(
                "the header declares {variables} variables, but this clause uses variable {variable}"
            )));
        }
        self.highest_variable = self.highest_variable.max(variable);
        self.literals += 1;
        self.open_clause.push(literal);
        Ok(())
    }

    fn finish(mut self) -> Result<WeightedFormula> {
        if self.header.is_none() && self.last_line == 0 {
            return Err(Error::input(format!("there is no formula: {EXPECTED_HEADER}")));
        }
        if self.has_stray_zero() {
            self.weights.pop();
        } else if self.open_weight().is_some() && self.open_clause.is_empty() {
            let cause = "the last weight has no clause, so the file may be cut short";
            return Err(on_line(self.last_line, Error::input(cause)));
        }
        let unclosed = !self.open_clause.is_empty();
        if unclosed {
            self.clauses.push(self.open_clause);
        }
        let declared = self.header.map(|header| header.clauses);
        let found = self.clauses.len();
        // Only the header can tell a long clause from one that has swallowed the next one's weight.
        if let Some(line) = self.first_open_line.filter(|_| declared != Some(found)) {
            let cause = "the clause lacks its 0, so the next line may start with a weight";
            return Err(on_line(line, Error::input(cause)));
        }
        let ends_in_lone_zero = !self.is_weighted && self.clauses.last().is_some_and(Vec::is_empty);
        // Only the header can tell a stray last 0 from an empty clause, which is false.
        if ends_in_lone_zero && declared == Some(found - 1) {
            self.clauses.pop();
        } else if let Some(Header { line, clauses, .. }) = self.header
            && clauses != found
            && !self.relaxed
        {
            let cause = format!("the header declares {clauses} clauses, but the file has {found}");
            return Err(on_line(line, mismatch(cause)));
        } else if ends_in_lone_zero && declared != Some(found) {
            let cause = "the last 0 may be stray or an empty clause: give the right header";
            return Err(on_line(self.last_line, Error::input(cause)));
        } else if unclosed && !self.relaxed {
            let cause = "the last clause lacks its 0, so the file may be cut short";
            return Err(on_line(self.last_line, mismatch(cause)));
        }
        let declared_variables = self.header.map_or(0, |header| header.variables);
        let variables = declared_variables.max(self.highest_variable);
        let formula = Formula { variables, clauses: self.clauses };
        Ok(WeightedFormula { formula, weights: self.is_weighted.then_some(self.weights) })
    }
}

fn on_line(line: usize, error: Error) -> Error {
    error.at(format_args!("line {line}"))
}

fn mismatch(cause: impl Display) -> Error {
    Error::input(format!("{cause} (--relaxed reads the clauses as they are)"))
}
