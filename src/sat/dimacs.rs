//! The DIMACS CNF format, in the layouts that published benchmarks really use.

use std::fmt::{self, Display};
use std::io::BufRead;
use std::path::Path;

use super::compression::read_expanded;
use super::{Formula, Literal};
use crate::board::decode_text;
use crate::{Error, Result, files};

const EXPECTED_HEADER: &str = "expected the header `p cnf VARIABLES CLAUSES`";

impl Formula {
    /// Reads a DIMACS file, which may be compressed by gzip, xz or bzip2. `-` is standard input.
    /// Fails if the header disagrees with the clauses.
    pub fn read(path: &Path) -> Result<Self> {
        files::read(path, |input| Reader::default().read(input))
    }

    /// As [`Self::read`], but believes the clauses: the header may be wrong or missing, and the
    /// last clause may lack its 0.
    pub fn read_relaxed(path: &Path) -> Result<Self> {
        files::read(path, |input| Reader { relaxed: true, ..Reader::default() }.read(input))
    }

    /// As [`Self::read`], from the bytes of a file.
    pub fn parse(mut bytes: &[u8]) -> Result<Self> {
        Reader::default().read(&mut bytes)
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

/// Reads a literal, or the 0 that ends a list of them.
pub(super) fn parse_literal(word: &str) -> Result<Option<Literal>> {
    match word.parse() {
        Ok(0) if !word.starts_with('-') => Ok(None),
        Ok(number) if number != 0 => Literal::new(number).map(Some),
        _ => {
            let start: String = word.chars().take(24).collect();
            let limit = Formula::MAX_VARIABLES;
            Err(Error::input(format!(
                "{start:?} is not a literal: expected a whole number from -{limit} to {limit}"
            )))
        }
    }
}

#[derive(Clone, Copy)]
struct Header {
    line: usize,
    variables: usize,
    clauses: usize,
}

#[derive(Default)]
struct Reader {
    relaxed: bool,
    header: Option<Header>,
    clauses: Vec<Vec<Literal>>,
    open_clause: Vec<Literal>,
    literals: usize,
    highest_variable: usize,
    /// The last line that held part of a clause.
    last_line: usize,
    /// Whether SATLIB's closing `%` has been read.
    ended: bool,
}

impl Reader {
    fn read(mut self, input: &mut dyn BufRead) -> Result<Formula> {
        let text = decode_text(read_expanded(input)?)?;
        // Old Macs end lines with a bare CR.
        let lines = text.lines().flat_map(|line| line.split('\r'));
        for (line, text) in (1..).zip(lines) {
            self.read_line(line, text).map_err(|error| on_line(line, error))?;
        }
        self.finish()
    }

    fn read_line(&mut self, line: usize, text: &str) -> Result<()> {
        let text = text.trim_start();
        if text.starts_with('c') {
            return Ok(());
        }
        let mut words = text.split_whitespace().take_while(|&word| word != "c");
        if text.starts_with('p') {
            return self.read_header(line, &words.take(5).collect::<Vec<_>>());
        }
        words.try_for_each(|word| self.read_word(line, word))
    }

    fn read_header(&mut self, line: usize, words: &[&str]) -> Result<()> {
        if self.header.is_some() || self.last_line > 0 {
            return Err(Error::input("a header may stand only once, before the clauses"));
        }
        let ["p", "cnf", variables, clauses] = words else {
            return Err(Error::input(EXPECTED_HEADER));
        };
        let (Ok(variables), Ok(clauses)) = (variables.parse(), clauses.parse()) else {
            return Err(Error::input(EXPECTED_HEADER));
        };
        Formula::check_size(variables, if self.relaxed { 0 } else { clauses }, 0)?;
        self.header = Some(Header { line, variables, clauses });
        Ok(())
    }

    fn read_word(&mut self, line: usize, word: &str) -> Result<()> {
        if self.header.is_none() && !self.relaxed {
            return Err(Error::input(EXPECTED_HEADER));
        }
        match (self.ended, word) {
            (_, "%") | (true, "0") => {
                self.ended = true;
                return Ok(());
            }
            (true, _) => return Err(Error::input("the formula goes on after the % that ends it")),
            (false, _) => self.last_line = line,
        }
        match parse_literal(word)? {
            None => self.clauses.push(std::mem::take(&mut self.open_clause)),
            Some(literal) => self.add(literal)?,
        }
        Formula::check_size(0, self.clauses.len(), self.literals)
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

    fn finish(mut self) -> Result<Formula> {
        if self.header.is_none() && self.last_line == 0 {
            return Err(Error::input(format!("there is no formula: {EXPECTED_HEADER}")));
        }
        let unclosed = !self.open_clause.is_empty();
        if unclosed {
            self.clauses.push(self.open_clause);
        }
        let declared = self.header.map(|header| header.clauses);
        let found = self.clauses.len();
        let ends_in_lone_zero = self.clauses.last().is_some_and(Vec::is_empty);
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
        Ok(Formula { variables, clauses: self.clauses })
    }
}

fn on_line(line: usize, error: Error) -> Error {
    error.at(format_args!("line {line}"))
}

fn mismatch(cause: impl Display) -> Error {
    Error::input(format!("{cause} (--relaxed reads the clauses as they are)"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Seed;

    fn relaxed(text: &str) -> Result<Formula> {
        Reader { relaxed: true, ..Reader::default() }.read(&mut text.as_bytes())
    }

    #[test]
    fn every_layout_gives_the_same_formula() {
        let expected = Formula::new(4, [&[1, -2][..], &[3]]).unwrap();
        for bytes in [
            &b"p cnf 4 2\n1 -2 0\n3 0"[..],
            b"\xef\xbb\xbfp cnf 4 2\r\n1 -2 0\r\n3 0\r\n\x1a",
            b"c old Mac\rp cnf 4 2\r1 -2 0\r3 0\r",
            b"c caf\xe9\n p  cnf\t4 2 \n\n1\n  c 4 0\n-2\t0 3 0 c 4 0\n",
            b"p cnf 4 2\n1 -2 0\n3 0\n%\n0\n\n",
            b"p cnf 4 2\n1 -2 0\n3 0\n0\n",
        ] {
            assert_eq!(Formula::parse(bytes).as_ref(), Ok(&expected), "{}", bytes.escape_ascii());
        }
    }

    #[test]
    fn a_formula_survives_being_written() {
        let odd = Formula::new(5, [&[1, 1][..], &[], &[2, -2], &[]]).unwrap();
        let blank = Formula::parse(b"p cnf 0 0").unwrap();
        for formula in [odd, blank, Formula::random(30, 100, 4, Seed(1)).unwrap()] {
            assert_eq!(Formula::parse(formula.to_string().as_bytes()), Ok(formula));
        }
    }

    #[test]
    fn errors_name_the_line_and_the_cause() {
        for (text, start) in [
            ("", "there is no formula"),
            ("c\n1 0", "line 2: expected the header"),
            ("p wcnf 1 1 9", "line 1: expected the header"),
            ("p cnf 1 -1", "line 1: expected the header"),
            ("p cnf 9000000000 1", "line 1: 9000000000 variables are past the limit"),
            ("p cnf 1 1\np cnf 1 1", "line 2: a header may stand only once"),
            ("c\np cnf 1 2\n1 0", "line 2: the header declares 2 clauses, but the file has 1"),
            ("p cnf 1 1\n1 0 -1 0", "line 1: the header declares 1 clauses, but the file has 2"),
            ("p cnf 1 1\n2 0", "line 2: the header declares 1 variables, but this clause uses"),
            ("p cnf 2 1\r\n1 2", "line 2: the last clause lacks its 0"),
            ("p cnf 1 1\n1.5 0", "line 2: \"1.5\" is not a literal"),
            ("p cnf 1 1\n1 -0", "line 2: \"-0\" is not a literal"),
            ("p cnf 1 1\n1 0\n%\n-1 0", "line 4: the formula goes on after"),
        ] {
            let error = Formula::parse(text.as_bytes()).unwrap_err().to_string();
            assert!(error.starts_with(start), "{text:?}: {error}");
        }
    }

    #[test]
    fn relaxed_reading_believes_the_clauses_but_does_not_guess() {
        let expected = Formula::new(3, [[1], [-3]]);
        for text in ["p cnf 1 1\n1 0 -3 0", "p cnf 3 99999999999\n1 0 -3 0", "1 0 -3"] {
            assert_eq!(relaxed(text), expected, "{text:?}");
        }
        assert!(relaxed("p cnf 1 5\n1 0\n0").unwrap_err().to_string().contains("may be stray"));
    }
}
