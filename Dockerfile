# One image for every role, and for the client.
ARG BUILD_IMAGE=maven:3-eclipse-temurin-25
ARG JDK_IMAGE=eclipse-temurin:25-jdk

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY . .
RUN mvn --batch-mode --quiet -Dmaven.test.skip --projects :cli --also-make package \
 && mkdir /opt/steppe \
 && tar -xzf cli/target/steppe-*.tar.gz --strip-components=1 -C /opt/steppe

FROM ${JDK_IMAGE}
COPY --from=build /opt/steppe /opt/steppe
COPY deploy/compose /opt/steppe/compose
# A new volume takes its owner from the folder that it is mounted on.
RUN echo 'steppe:x:10001:10001::/var/lib/steppe:/bin/sh' >>/etc/passwd \
 && echo 'steppe:x:10001:' >>/etc/group \
 && install -d -o steppe -g steppe /var/lib/steppe /secrets/database /secrets/join /secrets/server
ENV PATH=/opt/steppe/bin:$PATH
USER steppe
WORKDIR /opt/steppe
CMD ["steppe", "-help"]
