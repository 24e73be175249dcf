FROM python:3.15-slim

# The locked versions, for the build tools too. Newer pips read the second name for those.
ARG PIP_CONSTRAINT=/source/constraints.txt
ARG PIP_BUILD_CONSTRAINT=/source/constraints.txt
COPY requirements.txt constraints.txt /source/
RUN pip install --no-cache-dir -r /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir /source && rm -r /source \
    && useradd --uid 10001 --create-home organizer && install -d -o organizer -g organizer -m 700 /data

USER organizer
WORKDIR /home/organizer
ENV ORGANIZER_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
CMD ["event-organizer", "serve", "--host", "0.0.0.0"]
