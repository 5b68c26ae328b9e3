//! What a plot shows.

use serde::{Deserialize, Serialize};

use super::{Parameter, Statistic};
use crate::{Error, Result};

/// A plot of one statistic, with its intervals, against a parameter, a key or another statistic.
///
/// Each combination of the other parameters gets a line of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Plot {
    pub(super) title: String,
    pub(super) x: Quantity,
    pub(super) y: Quantity,
    panels: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Quantity {
    name: String,
    pub(super) label: String,
    pub(super) log: bool,
}

/// Where a plot's names are among a design's groups and statistics.
pub(super) struct Places {
    pub(super) x: Along,
    pub(super) y: usize,
    pub(super) panels: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Along {
    Group(usize),
    Statistic(usize),
}

impl Plot {
    /// Starts a plot, which needs [`Self::x`] and [`Self::y`].
    pub fn new(title: &str) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Puts the parameter, key or statistic `name` along the bottom.
    pub fn x(self, name: &str, label: &str) -> Self {
        Self { x: Quantity { name: name.into(), label: label.into(), ..self.x }, ..self }
    }

    /// Puts the statistic `name` up the side.
    pub fn y(self, name: &str, label: &str) -> Self {
        Self { y: Quantity { name: name.into(), label: label.into(), ..self.y }, ..self }
    }

    /// Makes the bottom axis logarithmic. Points at 0 or below are left out.
    pub fn log_x(self) -> Self {
        Self { x: Quantity { log: true, ..self.x }, ..self }
    }

    /// Makes the side axis logarithmic. Points at 0 or below are left out.
    pub fn log_y(self) -> Self {
        Self { y: Quantity { log: true, ..self.y }, ..self }
    }

    /// Draws a panel for each value of the parameter or key `name`.
    pub fn panels(self, name: &str) -> Self {
        Self { panels: Some(name.into()), ..self }
    }

    /// Goes along `parameter`, if that stands in for the one that it went along.
    pub(super) fn substitute(&mut self, parameter: &Parameter) {
        if parameter.replaces == Some(&self.x.name) {
            (self.x.name, self.x.label) = (parameter.name.into(), parameter.about.into());
        }
    }

    pub(super) fn locate(&self, groups: &[String], statistics: &[Statistic]) -> Result<Places> {
        let lacks = |kind: &str, name: &str| {
            Error::input(format!("the plot {:?} needs a {kind} called {name:?}", self.title))
        };
        let group = |name: &String| {
            let place = groups.iter().position(|known| known == name);
            place.ok_or_else(|| lacks("parameter or key", name))
        };
        let [x, y] =
            [&self.x, &self.y].map(|axis| statistics.iter().position(|it| it.name == axis.name));
        Ok(Places {
            x: group(&self.x.name)
                .map(Along::Group)
                .or_else(|error| x.map(Along::Statistic).ok_or(error))?,
            y: y.ok_or_else(|| lacks("statistic", &self.y.name))?,
            panels: self.panels.as_ref().map(group).transpose()?,
        })
    }
}
