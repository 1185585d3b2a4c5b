package dev.idgen.testing;

import java.util.ArrayList;
import java.util.List;

/** A single-member etcd cluster. */
public final class EtcdServer extends LocalServer {
    private final String peerUrl = "http://127.0.0.1:" + freePort();
    private final String tlsUrl = "https://127.0.0.1:" + freePort();
    private final List<String> tlsOptions;

    private EtcdServer(List<String> tlsOptions) {
        this.tlsOptions = tlsOptions;
    }

    public static EtcdServer started() {
        return started(List.of());
    }

    /** Starts a server that also listens at {@link #tlsUrl}, where clients must present {@code certificate}. */
    public static EtcdServer started(Certificate certificate) {
        return started(List.of(
                "--cert-file=" + certificate.file(),
                "--key-file=" + certificate.keyFile(),
                "--trusted-ca-file=" + certificate.file(),
                "--client-cert-auth"));
    }

    private static EtcdServer started(List<String> tlsOptions) {
        EtcdServer server = new EtcdServer(tlsOptions);
        server.start();
        return server;
    }

    @Override
    protected List<String> buildCommand() {
        List<String> command = new ArrayList<>(List.of(
                Programs.find("etcd"),
                "--data-dir=data",
                "--listen-client-urls=" + url() + (tlsOptions.isEmpty() ? "" : "," + tlsUrl),
                "--advertise-client-urls=" + url(),
                "--listen-peer-urls=" + peerUrl,
                "--initial-advertise-peer-urls=" + peerUrl,
                "--initial-cluster=default=" + peerUrl));
        command.addAll(tlsOptions);
        return command;
    }

    @Override
    protected void checkReady() {
        etcdctl("endpoint", "health");
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    public String tlsUrl() {
        return tlsUrl;
    }

    public String etcdctl(String... arguments) {
        List<String> command = new ArrayList<>(List.of(Programs.find("etcdctl"), "--endpoints=" + url()));
        command.addAll(List.of(arguments));
        return Programs.run(command, "");
    }
}
