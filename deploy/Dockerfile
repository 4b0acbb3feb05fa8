# One image for every service. Build it from the repository's root:
#   docker build -f deploy/Dockerfile -t playbus .
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build

FROM node:22-bookworm-slim
ENV NODE_ENV=production PLAYBUS_HOST=0.0.0.0
COPY --from=build /source/dist /opt/playbus/dist
COPY --from=build /source/examples /opt/playbus/examples
COPY --from=build /source/LICENSE /opt/playbus/
RUN ln -s /opt/playbus/dist/playbus.js /usr/local/bin/playbus
# The image's user "node", by number so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /home/node
EXPOSE 4780
ENTRYPOINT ["playbus"]
CMD ["serve", "gateway"]
