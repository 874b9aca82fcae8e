package io.searchsync.ops.servers;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.process.Loopback;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.Optional;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;

/** A server in a container. Testcontainers removes it when this JVM ends. */
final class ContainerHost implements Host {
  private final GenericContainer<?> container;
  private final int innerPort;

  ContainerHost(GenericContainer<?> container, int innerPort, int port) {
    this.container = container;
    this.innerPort = innerPort;
    // A fixed binding, since Docker would choose another port at each restart.
    var binding =
        new PortBinding(
            Ports.Binding.bindIpAndPort(Loopback.HOST, port), ExposedPort.tcp(innerPort));
    container.addExposedPort(innerPort);
    container.withStartupTimeout(Await.PATIENCE);
    container.withCreateContainerCmdModifier(
        create -> Objects.requireNonNull(create.getHostConfig()).withPortBindings(binding));
  }

  /** Whether a Docker engine answers, unless -Dservers.docker=false rules it out. */
  static boolean isAvailable() {
    return !"false".equals(System.getProperty("servers.docker"))
        && DockerClientFactory.instance().isDockerAvailable();
  }

  @Override
  public void start() {
    if (container.getContainerId() == null) {
      container.start();
    } else {
      container.getDockerClient().startContainerCmd(container.getContainerId()).exec();
    }
  }

  @Override
  public void stop() {
    container.getDockerClient().stopContainerCmd(container.getContainerId()).withTimeout(60).exec();
  }

  @Override
  public void kill() {
    container.getDockerClient().killContainerCmd(container.getContainerId()).exec();
    Await.until("the container to stop", () -> !isAlive());
  }

  @Override
  public boolean isAlive() {
    return container.isRunning();
  }

  @Override
  public String logTail() {
    return container.getLogs();
  }

  /** In another container, loopback is that container's own. */
  @Override
  public Optional<InetSocketAddress> addressForPeers() {
    return container.getCurrentContainerInfo().getNetworkSettings().getNetworks().values().stream()
        .findFirst()
        .map(network -> InetSocketAddress.createUnresolved(network.getIpAddress(), innerPort));
  }

  @Override
  public void remove() {
    container.stop();
  }
}
