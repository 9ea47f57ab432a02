//! Parses an ONNX file that may be damaged.

use std::io;

use rten_onnx::onnx::ModelProto;
use rten_onnx::protobuf::{DecodeMessage, OwnedValues, ProtobufError, ReadValue, ValueReader};

pub(super) fn model(onnx: &[u8]) -> Option<ModelProto> {
    let reader = Bounded { values: ValueReader::from_buf(onnx), length: onnx.len() as u64 };
    ModelProto::decode(reader).ok()
}

/// The parser allocates whatever length a field claims, and a failed allocation ends the process.
struct Bounded<R> {
    values: R,
    length: u64,
}

impl<R: ReadValue<Types = OwnedValues>> Bounded<R> {
    fn holding(&mut self, bytes: usize) -> Result<&mut R, ProtobufError> {
        if bytes as u64 > self.length.saturating_sub(self.values.position()) {
            return Err(io::Error::from(io::ErrorKind::InvalidData).into());
        }
        Ok(&mut self.values)
    }
}

impl<R: ReadValue<Types = OwnedValues>> ReadValue for Bounded<R> {
    type Types = OwnedValues;

    fn read_i32(&mut self) -> Result<i32, ProtobufError> {
        self.values.read_i32()
    }

    fn read_i64(&mut self) -> Result<i64, ProtobufError> {
        self.values.read_i64()
    }

    fn read_varint(&mut self) -> Result<u64, ProtobufError> {
        self.values.read_varint()
    }

    fn read_bytes(&mut self, length: usize) -> Result<Vec<u8>, ProtobufError> {
        self.holding(length)?.read_bytes(length)
    }

    fn read_string(&mut self, length: usize) -> Result<String, ProtobufError> {
        self.holding(length)?.read_string(length)
    }

    fn skip(&mut self, length: usize) -> Result<(), ProtobufError> {
        self.holding(length)?.skip(length)
    }

    fn position(&self) -> u64 {
        self.values.position()
    }
}
