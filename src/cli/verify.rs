//! `match3 verify`

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::formula_flags::FormulaFlags;
use crate::console::{self, LimitFlags, ProgressLine, print_json};
use crate::reduction::{Method, Report, VerifyOptions, verify};
use crate::sat::{FILE_ENDINGS, ProofFolder, Solver};
use crate::{Error, ErrorKind, Limits, Result, Seed, files, inputs, truth};

/// The fields of a [`Report`] that a CSV row gives, and `error`.
const CSV_COLUMNS: [&str; 14] = [
    "file",
    "variables",
    "clauses",
    "rows",
    "columns",
    "target",
    "satisfiable",
    "reachable",
    "method",
    "agree",
    "score",
    "nodes",
    "cost",
    "error",
];

/// Check that a SAT solver and a formula's board give the same verdict, or the same least cost
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 verify data/formulas/satisfiable.cnf\n  \
    match3 verify data/formulas --solver cadical")]
pub(super) struct Command {
    /// CNF or WCNF files, folders of them, or - for standard input; several give a CSV row each
    #[arg(value_name = "FORMULA", required = true)]
    formulas: Vec<PathBuf>,
    /// Try every legal swap on the board, whatever its size [default: up to 6 variables]
    #[arg(long)]
    exhaustive: bool,
    /// Never search the board
    #[arg(long, conflicts_with = "exhaustive")]
    no_exhaustive: bool,
    /// Replay a model on the reference too, whatever the board's size [default: unless it is huge]
    #[arg(long)]
    replay: bool,
    /// Play a model only on the simulator
    #[arg(long, conflicts_with = "replay")]
    no_replay: bool,
    /// Solve with this program, such as "cadical -q", which must answer in the SAT competition's
    /// format or as minisat does
    #[arg(long, value_name = "PROGRAM")]
    solver: Option<PathBuf>,
    /// Write what the solver refuted to this folder, as formula.cnf and proof.drat
    #[arg(long, value_name = "DIR")]
    proof: Option<PathBuf>,
    /// Assignments to play if the formula is unsatisfiable
    #[arg(long, value_name = "N", default_value_t = VerifyOptions::default().samples)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    samples: u16,
    /// The seed of those assignments
    #[arg(long, value_name = "N", default_value_t)]
    seed: Seed,
    #[command(flatten)]
    flags: FormulaFlags,
    #[command(flatten)]
    limits: LimitFlags,
    /// Print CSV even for one file
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Print one JSON object for each file
    #[arg(long)]
    json: bool,
}

impl Command {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        // Other commands succeed when their reader leaves, but here success means that none disagrees.
        self.report(out).map_err(|error| match error.kind() {
            ErrorKind::Io(std::io::ErrorKind::BrokenPipe) => {
                Error::limit("the output was closed before every verdict was in")
            }
            _ => error,
        })
    }

    fn report(&self, out: &mut dyn Write) -> Result<()> {
        let limits = self.limits.start();
        if self.proof.is_some() && !matches!(&self.formulas[..], [path] if !path.is_dir()) {
            return Err(Error::input(
                "--proof takes one formula, since its files have fixed names",
            ));
        }
        match &self.formulas[..] {
            [path] if !self.csv && !path.is_dir() => {
                let report = self.verify(path, &limits)?;
                if self.json { print_json(out, &report) } else { self.print(out, &report) }?;
                failure(&report, path).map_or(Ok(()), Err)
            }
            _ => self.run_many(out, &limits),
        }
    }

    /// Gives every file a row, even one that fails, and ends with the gravest failure.
    fn run_many(&self, out: &mut dyn Write, limits: &Limits) -> Result<()> {
        let paths = self.formulas.iter().map(|path| expand(path)).collect::<Result<Vec<_>>>()?;
        if !self.json {
            writeln!(out, "{}", CSV_COLUMNS.join(","))?;
        }
        let (mut failures, mut agreed, mut sampled) = (Vec::new(), 0, 0);
        for path in paths.into_iter().flatten().map(inert) {
            let has_time = limits.check().map_err(|stop| Error::from(stop).in_file(&path));
            let (mut row, failure) = match has_time.and_then(|()| self.verify(&path, limits)) {
                Ok(report) => {
                    agreed += usize::from(report.agree == Some(true));
                    sampled += usize::from(report.agree.is_none());
                    (json!(report), failure(&report, &path))
                }
                Err(error) => (json!({ "file": files::display_name(&path) }), Some(error)),
            };
            if let Some(error) = failure {
                row["error"] = error.to_string().into();
                failures.push(error);
            }
            if self.json { print_json(out, &row) } else { print_csv(out, &row) }?;
            out.flush()?;
        }
        let failed = failures.len();
        console::tell(format_args!("{agreed} agree, {sampled} only sampled, {failed} failed"));
        failures.sort_by_key(|error| match error.kind() {
            ErrorKind::Limit => 0,
            ErrorKind::Input | ErrorKind::Io(_) => 1,
            ErrorKind::Check => 2,
        });
        let gravest = failures.pop();
        failures.iter().for_each(|error| console::tell(format_args!("error: {error}")));
        gravest.map_or(Ok(()), Err)
    }

    fn verify(&self, path: &Path, limits: &Limits) -> Result<Report> {
        let reduction = self.flags.reduce(path)?;
        let folder = self.proof.as_deref().map(ProofFolder::at);
        if let Some(folder) = &folder {
            folder.require_apart(&[Some(path)])?;
            folder.prepare()?;
        }
        let options = VerifyOptions {
            solver: self.solver.clone().map_or(Solver::Varisat, Solver::Program),
            exhaustive: (self.exhaustive || self.no_exhaustive).then_some(self.exhaustive),
            replay: (self.replay || self.no_replay).then_some(self.replay),
            samples: self.samples,
            seed: self.seed,
        };
        let progress = ProgressLine::new();
        let found = verify(&reduction, &options, &progress.watch(limits.clone()))
            .map_err(|error| error.in_file(path))?;
        drop(progress);
        if let Some(folder) = folder {
            found.save_proof(&reduction, &folder)?;
            folder.warning().inspect(|warning| console::tell(warning));
        }
        Ok(Report::of(files::display_name(path), &reduction, found))
    }

    fn print(&self, out: &mut dyn Write, report: &Report) -> Result<()> {
        let Report { variables, clauses, rows, columns, swaps, target, method, score, .. } = report;
        writeln!(out, "formula: {variables} variables, {clauses} clauses")?;
        writeln!(out, "board: {rows}x{columns}, {swaps} swaps, target {target}")?;
        let proof = "by a proof that was checked";
        match (&report.assignment, report.cost) {
            (Some(model), Some(cost)) => writeln!(out, "solver: least cost {cost}, by {model}")?,
            (Some(model), None) => writeln!(out, "solver: satisfiable, by {model}")?,
            (None, _) if report.max_sat => {
                writeln!(out, "solver: the hard clauses cannot all hold, {proof}")?
            }
            (None, _) => writeln!(out, "solver: unsatisfiable, {proof}")?,
        }
        if report.agree == Some(false) {
            return Ok(writeln!(out, "solver and board disagree")?);
        }
        let finding = match method {
            Method::Exhaustive => format!("every legal swap was tried; the best score is {score}"),
            Method::Witness => format!("the model was played and scored {score}"),
            Method::Refutation => format!(
                "{} sampled plays scored at most {score}; the rest relies on the construction",
                self.samples
            ),
        };
        writeln!(out, "method: {method} ({finding})")?;
        match (report.replayed, report.satisfiable) {
            (true, _) => writeln!(out, "reference: the model's swaps score {score} there too")?,
            (false, true) => writeln!(out, "reference: not asked; --replay plays the model there")?,
            (false, false) => {}
        }
        let conclusion =
            match (report.agree.is_some(), report.cost, report.max_sat, report.satisfiable) {
                (true, Some(cost), ..) => &format!("the least cost is {cost}"),
                (true, None, true, _) => "no play keeps the hard clauses",
                (true, None, false, true) => "the target is reached and the lemon drop lands",
                (true, None, false, false) if report.gap.0 > 0 => {
                    &format!("the target is out of reach, by {}", target.0 - score.0)
                }
                (true, None, false, false) => "the target is out of reach",
                (false, Some(cost), ..) => &format!("one play costs {cost}"),
                (false, None, true, _) => "no sample kept the hard clauses",
                (false, None, false, _) => "no sample reached the target",
            };
        Ok(match report.agree {
            Some(_) => writeln!(out, "solver and board agree: {conclusion}"),
            None => writeln!(out, "only sampled: {conclusion}; --exhaustive tries every play"),
        }?)
    }
}

fn failure(report: &Report, path: &Path) -> Option<Error> {
    report.disagreement.clone().map(|disagreement| Error::from(disagreement).in_file(path))
}

fn print_csv(out: &mut dyn Write, row: &Value) -> Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(CSV_COLUMNS.map(|column| match &row[column] {
        Value::Null => String::new(),
        Value::Bool(value) => truth::spell(*value).into(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }))?;
    Ok(writer.flush()?)
}

/// The same path, spelt so that a spreadsheet will not take it for a calculation.
fn inert(path: PathBuf) -> PathBuf {
    let is_risky = path.to_string_lossy().starts_with(['=', '+', '-', '@', '\t', '\r']);
    if is_risky && !files::is_standard_stream(&path) { Path::new(".").join(path) } else { path }
}

/// The formulas in a folder, sorted by name. Any other path stands for itself.
fn expand(path: &Path) -> Result<Vec<PathBuf>> {
    if path.is_dir() { inputs::in_folder(path, FILE_ENDINGS) } else { Ok(vec![path.into()]) }
}
