//! A picture, as the bytes of a file or as pixels.

use std::io::Cursor;

use numpy::{IntoPyArray, PyArray3, PyArrayMethods};
use pyo3::prelude::*;

use crate::render::Picture;
use crate::{Error, Result};

#[pyclass(name = "Picture", module = "match3_lab._native", frozen)]
pub(super) struct PyPicture(pub(super) Picture);

#[pymethods]
impl PyPicture {
    fn svg(&self) -> Result<Vec<u8>> {
        let mut svg = Vec::new();
        self.0.write_svg(&mut svg).map(|()| svg)
    }

    fn png(&self) -> Result<Vec<u8>> {
        let mut png = Vec::new();
        self.0.write_png(&mut png).map(|()| png)
    }

    fn pixels<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let decoder = png::Decoder::new(Cursor::new(self.png()?));
        let mut reader = decoder.read_info().map_err(Error::check)?;
        let shape = [reader.info().height as usize, reader.info().width as usize, 3];
        let mut pixels = vec![0; shape.iter().product()];
        reader.next_frame(&mut pixels).map_err(Error::check)?;
        pixels.into_pyarray(py).reshape(shape)
    }
}
