//! The progress line on standard error, shown only on a terminal.

use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressStyle};

use crate::{Limits, Progress};

const WITH_TOTAL: &str = "{wide_bar} {human_pos}/{human_len} {msg}, {eta} left";
const WITHOUT_TOTAL: &str = "{spinner} {human_pos} {msg} in {elapsed}";

/// A progress line, which is erased when this is dropped.
pub(crate) struct ProgressLine(ProgressBar);

impl ProgressLine {
    pub(crate) fn new() -> Self {
        Self(ProgressBar::no_length())
    }

    /// Makes work under `limits` report to this line.
    pub(crate) fn watch(&self, limits: Limits) -> Limits {
        if self.0.is_hidden() {
            return limits;
        }
        let bar = self.0.clone();
        let shown = Mutex::new(None);
        limits.with_progress(move |Progress { unit, done, total }| {
            let Ok(mut shown) = shown.lock() else { return };
            if shown.replace((unit, total)) != Some((unit, total)) {
                let template = if total.is_some() { WITH_TOTAL } else { WITHOUT_TOTAL };
                bar.set_style(ProgressStyle::with_template(template).expect("a valid template"));
                bar.set_length(total.unwrap_or(0));
                bar.set_position(done);
                bar.reset_eta();
                bar.set_message(unit);
            }
            bar.set_position(done);
        })
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
