//! Truth values in CSV. R reads them as text if they are in lower case.

pub(crate) const TRUE: &str = "TRUE";
pub(crate) const FALSE: &str = "FALSE";

pub(crate) fn spell(truth: bool) -> &'static str {
    if truth { TRUE } else { FALSE }
}
