package dev.idgen.testing;

import java.nio.file.Path;

/** A self-signed certificate for the loopback address, in PEM files. It is the CA, server and client certificate. */
public record Certificate(Path file, Path keyFile) {
    public static Certificate createIn(Path directory) {
        Certificate certificate = new Certificate(directory.resolve("certificate.pem"), directory.resolve("key.pem"));
        Programs.run(
                Programs.find("openssl"),
                "req",
                "-x509",
                "-newkey=rsa:2048",
                "-nodes",
                "-subj=/CN=idgen",
                "-addext=subjectAltName=IP:127.0.0.1,DNS:localhost",
                "-out=" + certificate.file,
                "-keyout=" + certificate.keyFile);
        return certificate;
    }
}
